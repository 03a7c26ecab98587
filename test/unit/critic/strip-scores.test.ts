import { expect, test } from 'vitest';
import { stripScores } from '../../../src/gates/critic/strip-scores.ts';
import { playbook } from './support.ts';

const strip = (text) => stripScores(text, playbook.rubric.dimensions);

test.each([
  '**3**/4',
  '**3/4**',
  '_7_/_10_',
  '`2` / `3`',
  'score: 7',
  '**Score:** 6.5',
  'Score:7/10',
  '7 out of 10',
  '**7** out of **10**',
  'seven out of ten',
  'Correctness: `2`',
  'Correctness: 2 since the sign is wrong',
  'code quality (1)',
  'codeQuality=1',
  '"test_coverage": 0',
  '| Readability | 0 |',
  'Correctness is only 2 of 4.',
  'Total: 6',
  'total 6.5/10.',
  'I scored it a 3 last time',
  'I would give this a 6.',
  'The score dropped from 8 to 6.',
  'a 2 for correctness',
  'This costs 2 points',
  'Rating: 85/100',
  'Scores: 4/3/2/1',
  'scores were 2, 3, 2, 1',
  'score 2/4 tests missing',
  'Weak (**2** of 4)',
  'Weak (5/10), see below',
])('%s loses its score', (text) => {
  expect(strip(text)).toContain('[score removed]');
  expect(strip(text)).not.toMatch(/\d|seven/);
});

test.each([
  'src/refund.py:14 returns 3 for 4 items',
  'See api/v1/2/3 and docs/3/4.md',
  'src/score.py:7 and src/score:3x',
  'Due 3/4/2026, or 2026/3/4, or 2026-03-04 at 10:30',
  'Only 3 out of 4 tests assert anything, and 1/2 of the rows are lost',
  'Test coverage is 80%',
  'The total is 0 when the cart is empty, and total: 120 otherwise',
  'A credit score of 720 is refused',
  'Open 24/7, ratio 16/9, network 10.0.0.0/10',
  'It gives 3 retries, then HTTP 429',
  'The score is one reason why',
])('%s is left alone', (text) => {
  expect(strip(text)).toBe(text);
});

test("a custom rubric's names and ranges are known", () => {
  const scales = [{ id: 'perf', name: 'Speed (p99)', max: 5 }];
  expect(stripScores('Speed (p99): 2, so 2/5', scales)).toBe(
    'Speed (p99): [score removed], so [score removed]',
  );
});
