import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Rubric } from '../../../src/agents/prompts/rubric.ts';
import { judge, Review } from '../../../src/gates/critic/review-score.ts';
import { graded, playbook } from './support.ts';

const { rubric } = playbook;
const said = (scores, more = {}) => ({ scores, criteria: [], findings: [], escalate: null, ...more });
const blocker = (dimension) => ({ source: 'critic', severity: 'blocking', dimension, text: 'Wrong.' });
const upTo = (max) => Array.from({ length: max + 1 }, (_, score) => score);
const perfect = graded().scores;

test('for all 120 sets of scores, the total is the plain sum and passing needs 8 and the floors', () => {
  const all = upTo(4).flatMap((a) =>
    upTo(3).flatMap((b) => upTo(2).flatMap((c) => upTo(1).map((d) => [a, b, c, d]))),
  );
  expect(all).toHaveLength(120);
  for (const [a, b, c, d] of all) {
    const total = a + b + c + d;
    const verdict = total >= 8 && a >= 3 && b >= 2 && c >= 1 ? 'pass' : 'fail';
    expect(judge(said(graded([a, b, c, d]).scores), rubric, null)).toMatchObject({ total, verdict });
  }
});

test.each([
  ['correctness', [2, 3, 2, 1]],
  ['codeQuality', [4, 1, 2, 1]],
  ['testCoverage', [4, 3, 0, 1]],
  ['readability', [4, 3, 2, 0]],
  ['vibes', [2, 3, 2, 1]],
  [undefined, [2, 3, 2, 1]],
])('ten out of ten with a blocking finding in %s fails', (dimension, capped) => {
  const review = judge(said(perfect, { findings: [blocker(dimension)] }), rubric, null);
  expect(review).toMatchObject({ verdict: 'fail', total: 7 });
  expect(review.scores.map((score) => score.capped)).toEqual(capped);
});

test('an unmet criterion is a correctness blocker', () => {
  const criteria = [{ id: 'AC2', text: 'Zero is refused', met: false, evidence: 'No check.' }];
  expect(judge(said(perfect, { criteria }), rubric, null)).toMatchObject({
    verdict: 'fail',
    findings: [
      { severity: 'blocking', dimension: 'correctness', text: 'AC2 is not met (Zero is refused): No check.' },
    ],
  });
});

test.each([
  [80, 100, 2, 'pass'],
  [79, 100, 1, 'pass'],
  [50, 100, 1, 'pass'],
  [49, 100, 0, 'fail'],
  [0, 0, 2, 'pass'],
])('%i of %i changed lines covered leaves the test score at %i', (covered, total, capped, verdict) => {
  const review = judge(said(perfect), rubric, { covered, total });
  expect(review.scores[2]).toMatchObject({ given: 2, capped });
  expect(review.verdict).toBe(verdict);
  expect(review.findings.map(({ text }) => text)).toEqual(
    verdict === 'fail' ? [expect.stringContaining('49%')] : [],
  );
});

const scale = fc.record({
  max: fc.integer({ min: 1, max: 9 }),
  share: fc.integer({ min: 1, max: 9 }),
  floor: fc.nat(),
  score: fc.nat(),
});
const situation = fc.record({
  scales: fc.array(scale, { minLength: 1, maxLength: 5 }),
  threshold: fc.integer({ min: 0, max: 10 }),
  blockedTotal: fc.integer({ min: 0, max: 10 }),
  blocked: fc.boolean(),
});

test('under any rubric the verdict agrees with exact arithmetic, and a failure gives the writer work', () => {
  fc.assert(
    fc.property(situation, ({ scales, threshold, blockedTotal, blocked }) => {
      const shares = scales.reduce((sum, { share }) => sum + share, 0);
      const rows = scales.map((row, at) => ({
        ...row,
        id: `d${at}`,
        floor: row.floor % row.max,
        score: row.score % (row.max + 1),
      }));
      const custom = Rubric.parse({
        threshold,
        caps: { blockedTotal, unmetCriterion: 'd0' },
        dimensions: rows.map(({ id, max, floor, share }) => {
          return {
            id,
            name: id,
            covers: 'it',
            max,
            floor,
            weight: share / shares,
            levels: { [max]: 'Good.' },
          };
        }),
      });
      const scores = Object.fromEntries(rows.map(({ id, score }) => [id, score]));
      const review = Review.parse(
        judge(said(scores, { findings: blocked ? [blocker('d0')] : [] }), custom, null),
      );

      const common = 2520; // Every range divides it, so the sum stays whole.
      const points = rows.reduce(
        (sum, { share, score, max }) => sum + 10 * share * score * (common / max),
        0,
      );
      const passes =
        !blocked && points >= threshold * shares * common && rows.every(({ score, floor }) => score >= floor);
      expect(review.verdict).toBe(passes ? 'pass' : 'fail');
      expect(review.findings.length > 0).toBe(!passes);
      expect(review.reasons.length > 0).toBe(!passes);
      expect(review.total).toBeLessThanOrEqual(blocked ? blockedTotal : 10);
    }),
    { seed: 1, numRuns: 300 },
  );
});
