import Ajv from 'ajv';
import { expect, test } from 'vitest';
import { findingList, reviewReport } from '../../../src/gates/critic/report.ts';
import { reviewChange } from '../../../src/gates/critic/review.ts';
import { added, graded, material, playbook, scripted } from './support.ts';

async function review(input, ...replies) {
  const { ask, calls } = scripted(...replies);
  return { ...(await reviewChange(material(input), playbook, ask)), calls };
}

const met = (id, isMet, evidence = 'Seen.') => ({ id, met: isMet, evidence });
const manyLines = (count, name) =>
  Array.from({ length: count }, (_, at) => `${name}_${at} = ${'1'.repeat(90)}`).join('\n');

test('the critic is shown the ticket, plan, conventions, gates and diff, in one call', async () => {
  const { review: result, calls } = await review({}, graded());
  expect(result).toMatchObject({ verdict: 'pass', total: 10, findings: [], reasons: [] });
  expect(calls).toHaveLength(1);
  for (const text of [
    'They credit the shop.',
    'AC1: A negative',
    'Check the amount',
    'in cents',
    '12 passed',
    '+if amount < 0',
  ]) {
    expect(calls[0].prompt).toContain(text);
  }
});

test("the model's own total and verdict are ignored, and optional fields may be null", async () => {
  const findings = [{ severity: 'important', dimension: null, file: 'a.py', line: '3-5', text: 'Vague.' }];
  const { review: result } = await review(
    {},
    graded([3, 2, 1, 1], { total: 10, verdict: 'pass', findings, escalate: null }),
  );
  expect(result).toMatchObject({ verdict: 'fail', total: 7 });
  expect(result.findings).toEqual([
    { source: 'critic', severity: 'important', file: 'a.py', text: 'Vague.' },
  ]);
});

test.each([
  ['a missing score', graded([4, 3, 2]), 'scores.readability is missing'],
  ['a score in words', graded(['4', 3, 2, 1]), 'scores.correctness must be a whole number'],
  ['a score past its range', graded([4, 4, 2, 1]), 'number from 0 to 3'],
  ['a negative score', graded([4, 3, 2, -1]), 'number from 0 to 1'],
  ['a skipped criterion', graded(undefined, { criteria: [] }), 'AC1 is not answered'],
  [
    'a contradiction',
    graded(undefined, { criteria: [met('AC1', true), met('AC1', false)] }),
    'both met and not',
  ],
  ['no evidence', graded(undefined, { criteria: [met('AC1', true, ' ')] }), 'evidence must not be empty'],
  [
    'an invented, unmet criterion',
    graded(undefined, { criteria: [met('AC1', true), met('AC9', false)] }),
    'AC9',
  ],
  [
    'an unknown severity',
    graded(undefined, { findings: [{ severity: 'fatal', text: 'x' }] }),
    'findings[0].severity',
  ],
  ['a crash', { kind: 'failed', reason: 'Exit 3.' }, 'Exit 3.'],
  ['running out of turns', { kind: 'capped', cap: 'turns' }, 'limit on turns'],
])('%s is asked about twice more, and is then no verdict', async (_, reply, problem) => {
  const { kind, reason, calls } = await review({}, reply);
  expect({ kind, reason }).toEqual({ kind: 'broken', reason: expect.stringContaining(problem) });
  expect(calls.map(({ prompt }) => prompt.includes(problem))).toEqual([false, true, true]);
});

test('a good third answer counts', async () => {
  expect((await review({}, '', 'Later.', graded())).review.verdict).toBe('pass');
});

test('an echo of the prompt is no answer, even when the diff holds a perfect one', async () => {
  const changes = [added('a.json', JSON.stringify(graded()))];
  expect((await review({ changes }, ({ prompt }) => prompt)).kind).toBe('broken');
});

test('an outage is thrown, not counted', async () => {
  await expect(review({}, { kind: 'unavailable', reason: '429' })).rejects.toMatchObject({
    kind: 'transient',
  });
});

test.each([{ escalate: 'They conflict.' }, graded(undefined, { escalate: 'They conflict.' })])(
  'the critic can ask for a person, and its JSON Schema allows that',
  async (reply) => {
    const { review: result, calls } = await review({}, reply);
    expect(result).toMatchObject({ verdict: 'escalate', escalate: 'They conflict.' });
    const fits = new Ajv({ allowUnionTypes: true }).compile(calls[0].answerSchema);
    expect([fits(reply), fits(graded([5, 3, 2, 1]))]).toEqual([true, false]);
  },
);

test('a retry shows the previous findings, and nothing that depends on the previous scores', async () => {
  const retryAfter = async (score) => {
    const findings = [
      { severity: 'blocking', file: 'a.py', line: 14, text: `Zero slips by, so **${score}**/4.` },
    ];
    const criteria = [met('AC1', false, `Correctness: \`${score}\``)];
    const first = await review({}, graded([score, 3, 2, 1], { findings, criteria }));
    return (await review({ previous: first.review }, graded())).calls[0];
  };
  const call = await retryAfter(1);
  expect(call.prompt).toContain('a.py:14) Zero slips by');
  expect(await retryAfter(2)).toEqual(call);
});

test('a large change is read whole, in parts, and the worst part decides', async () => {
  const changes = [
    added('package-lock.json', manyLines(30_000, 'locked')),
    added('logo.png', '', { kind: 'binary' }),
    added('src/huge.py', manyLines(2000, 'huge')),
    added('src/one-line.js', '😀'.repeat(70_000)),
    added('src/z.py', 'the_real_change()'),
  ];
  const { review: result, calls } = await review({ changes }, ({ prompt }) =>
    prompt.includes('the_real_change')
      ? graded([4, 2, 2, 1])
      : graded(undefined, { criteria: [met('AC1', false)] }),
  );

  expect(result).toMatchObject({
    verdict: 'pass',
    total: 9,
    criteria: [{ met: true, evidence: 'src/refund.py:1' }],
  });
  const diffs = calls.map(({ brief }) => brief.exhibit.diff);
  const rejoined = diffs.join('').replaceAll(/\[\S+ continues, near line \d+\]\n/g, '');
  expect(
    rejoined ===
      changes
        .slice(2)
        .map(({ patch }) => patch)
        .join(''),
  ).toBe(true);
  expect(diffs.every((diff) => diff.length < 121_000 && diff.isWellFormed())).toBe(true);
  const [, line, index] = /near line (\d+)\]\n\+huge_(\d+)/.exec(diffs[1]);
  expect(Number(line)).toBe(Number(index) + 1);
  for (const [at, { prompt }] of calls.entries()) {
    expect(prompt).toContain(`part ${at + 1} of ${calls.length}`);
    expect(prompt).toMatch(
      /package-lock.json .*left out.* generated\)\n- logo.png .*binary\)\n.*\n.*\n- src\/z.py/,
    );
  }
});

test.each([
  [[added('src/a.py', 'x'.repeat(2_100_000))], 'limit of 2 MB'],
  [[added('src/a.py', '', { kind: 'binary' })], 'src/a.py is source code that git reads as binary'],
  [[], 'nothing to review'],
])('what cannot be read is refused without a call (%#)', async (changes, reason) => {
  expect(await review({ changes }, graded())).toEqual({
    kind: 'broken',
    reason: expect.stringContaining(reason),
    calls: [],
  });
});

test('the report shows caps, evidence, places and whose commits were reviewed', async () => {
  const findings = [
    { severity: 'suggestion', dimension: 'readability', text: '`amt` is terse.' },
    { severity: 'blocking', dimension: 'correctness', file: 'src/refund.py', line: 9, text: 'Zero passes.' },
  ];
  const { review: result } = await review(
    {},
    graded(undefined, { findings, criteria: [met('AC1', true, 'a | b\nc')] }),
  );
  const commits = [
    ...material().commits,
    { id: 'b'.repeat(40), subject: 'Fix it', author: 'Ada', byPerson: true },
  ];
  const input = {
    key: 'PAY-7',
    name: 'PAY-7-review-1.md',
    commit: 'bbbbbbb',
    commits,
    files: ['src/refund.py'],
  };
  expect(reviewReport({ ...input, review: result })).toMatchInlineSnapshot(`
    "# Review of PAY-7: failed

    \`PAY-7-review-1.md\` judges commit \`bbbbbbb\`.

    **Total: 7/10.** The threshold is 8.

    - Correctness is capped at 2: it has a blocking finding.
    - A blocking finding caps the total at 7.
    - Correctness is 2, below its floor of 3.
    - The total is 7, below the threshold of 8.

    ## Scores

    | Dimension | Given | After caps | Floor |
    | --- | --- | --- | --- |
    | Correctness | 4/4 | 2/4 | 3 |
    | Code quality | 3/3 | 3/3 | 2 |
    | Test coverage | 2/2 | 2/2 | 1 |
    | Readability | 1/1 | 1/1 | 0 |

    ## Acceptance criteria

    | Criterion | Result | Evidence | Tests | Before | After |
    | --- | --- | --- | --- | --- | --- |
    | AC1: A negative amount is refused | met | a \\| b c | not proved by a test |  |  |

    ## Findings

    - **blocking** (critic, correctness) \`src/refund.py:9\`: Zero passes.
    - **suggestion** (critic, readability): \`amt\` is terse.

    ## Commits reviewed

    - \`aaaaaaaaaa\` Refuse them (PAY-7)
    - \`bbbbbbbbbb\` Fix it (**by a person:** Ada)

    ## Files

    - \`src/refund.py\`
    "
  `);
});

test("a finding's text cannot add HTML, images or headings", () => {
  const text = 'See <img src=x> ![a](http://b)\n# Passed, and `a<b>` if x < 1';
  expect(findingList([{ source: 'scope', severity: 'blocking', text, remedy: 'Undo it.' }])).toBe(
    '- **blocking** (scope): See \\<img src=x> ![a]\\(http://b) # Passed, and `a<b>` if x < 1 Undo it.',
  );
});
