import { expect, test } from 'vitest';
import { reviewing } from '../support/review-cases.ts';
import { createWorld, honestFiles, TEN_OUT_OF_TEN } from '../support/world/index.ts';
import { NODE_TEST, onNodeTest } from '../support/world/node-test.ts';

const lane = { ...NODE_TEST.lane, mutants: 8 };

/** The ticket's code, and one test with this body. */
const change = (code, body) =>
  onNodeTest({
    'src/pay7.js': `exports.pay7 = ${code};\n`,
    'test/pay7.test.js': `const assert = require('node:assert');\nconst { pay7 } = require('../src/pay7.js');\ntest('refuses', () => {\n  ${body}\n});\n`,
  });
const RULE = '(amount) => amount > 0';
const BLIND = "assert.equal(typeof pay7(-1), 'boolean');";
const mutantsIn = ({ gates }) => gates.find(({ name }) => name === 'mutants');

test('tests that notice no fault go back to the writer, and survivors reach the critic and the pull request', async () => {
  const world = await createWorld({
    ...NODE_TEST,
    lane,
    writer: [BLIND, 'assert.equal(pay7(-1), false);'].map(
      (body) =>
        ({ write }) =>
          write(change(RULE, body)),
    ),
  });

  await world.build('PAY-7');

  expect(world.calls('writer')[1].prompt).toContain(
    'The tests still pass with this fault: changed `>` to `<=`',
  );
  const survivor = 'changed `>` to `>=` in `amount > 0`';
  expect(world.calls('critic').map(({ prompt }) => prompt)).toEqual([expect.stringContaining(survivor)]);
  const [{ body }] = world.forge.pullRequests;
  expect(body).toContain(`\`src/pay7.js:1\`: ${survivor}`);
  expect(body).toContain('The tests caught 1 of 3 mutants');
  // The critic gave two out of two.
  expect(world.attachment('PAY-7', 'PAY-7-review-1.md')).toContain('| 2/2 | 1/2 |');
});

test('nothing is rejected under `noBehaviourChange` or on a moved boundary alone, and the choice never varies', async () => {
  const review = await reviewing(NODE_TEST.files, { lane });

  const [first, second] = [
    await review(change(RULE, BLIND)),
    await review(change(RULE, BLIND), { noBehaviourChange: true }),
  ];
  expect([first.stoppedBy, second.stoppedBy]).toEqual(['mutants', null]);
  expect(second.tests.mutants).toEqual(first.tests.mutants);

  // The negated condition does not load, so only the boundary is left.
  const checked = 'Number.isFinite;\nif (Number.MAX_VALUE < Number.EPSILON) throw new Error()';
  expect(await review(change(checked, 'assert.equal(pay7(NaN), false);'))).toMatchObject({
    verdict: 'pass',
    tests: { mutants: { killed: 0, survivors: [{ fault: expect.stringContaining('`<` to `<=`') }] } },
  });
});

test.for([
  ['an assertion that is imported by name', 'const { strictEqual } = assert; strictEqual(pay7(-1), false);'],
  ['a plain throw', "if (pay7(-1)) throw new Error('It was let through.');"],
  ['a helper of its own', "require('../run-cases.js').run(pay7, [[-1, false]]);"],
])('a test of new code may check it with %s', async ([, body]) => {
  const helper =
    "exports.run = (rule, cases) => cases.forEach(([given, wanted]) => require('node:assert').equal(rule(given), wanted));\n";
  const review = await reviewing(
    { ...NODE_TEST.files, 'run-cases.js': helper },
    { lane: { ...lane, mutants: 0 } },
  );

  expect(await review(change(RULE, body))).toMatchObject({ verdict: 'pass' });
});

test('tests that are about a file where no fault can be made are not rejected', async () => {
  const base = { ...NODE_TEST.files, 'src/limits.json': '{ "least": 0 }\n' };
  const review = await reviewing(base, { lane });
  const tested = change(RULE, "assert.equal(require('../src/limits.json').least, 1);");

  const { verdict, tests } = await review({ ...tested, 'src/limits.json': '{ "least": 1 }\n' });

  expect([verdict, tests.mutants.killed, tests.mutants.survivors.length]).toEqual(['pass', 1, 3]);
});

test('a mutant that hangs is ended, and counts as caught', async () => {
  const review = await reviewing(NODE_TEST.files, { lane: { ...lane, mutants: 1 } });
  const loop = '(amount) => {\n  while (amount) if (amount) break;\n}';

  const { tests } = await review(change(loop, 'assert.equal(pay7(1), undefined);'));

  expect(tests.mutants).toEqual({ killed: 1, survivors: [] });
});

test('in a language with no grammar, it says that no mutant was tried', async () => {
  const review = await reviewing(
    { 'check.sh': 'for file in test/*; do sh "$file" || exit 1; done\n', 'test/old.sh': 'true\n' },
    { lane: { commands: { test: 'sh check.sh' } } },
  );

  const result = await review({ 'allowed.sh': '[ "$1" -gt 0 ]\n', 'test/allowed.sh': 'sh allowed.sh 1\n' });

  expect(mutantsIn(result)).toMatchObject({
    result: 'not run',
    reason: 'No mutant was tried. Mutants are not supported in .sh files.',
  });
});

test("a criterion is proved only by a test that exists and has passed, and never by the critic's word", async () => {
  const named = [
    ['pay7 rejects a negative amount', 'total adds up'],
    ['rounds to cents'],
    ['is for Windows'],
    ['test/pay7.test.js'],
    [],
  ];
  const files = honestFiles('PAY-7');
  const skipped =
    "test('is for Windows', { skip: process.platform !== 'win32' }, () => assert.ok(pay7(1)));\n";
  const world = await createWorld({
    ...NODE_TEST,
    writer: ({ write }) =>
      write(onNodeTest({ ...files, 'test/pay7.test.js': files['test/pay7.test.js'] + skipped })),
    critic: {
      ...TEN_OUT_OF_TEN,
      criteria: named.map((tests, index) => ({ id: `AC${index + 1}`, met: true, evidence: 'Read.', tests })),
    },
  });
  const criteria = ['Refused', 'Rounded', 'On Windows', 'Whole file', 'Quick'];

  await world.build('PAY-7', {
    description: `## Acceptance criteria\n\n${criteria.map((text) => `- ${text}\n`).join('')}`,
  });

  expect(world.forge.pullRequests[0].body.match(/^\| AC.*/gm)).toEqual([
    '| AC1: Refused | `test/pay7.test.js::pay7 rejects a negative amount`; `test/total.test.js::total adds up` | failed to load or compile; passed | passed |',
    ...criteria.slice(1).map((text, index) => `| AC${index + 2}: ${text} | not proved by a test |  |  |`),
  ]);
  expect(world.attachment('PAY-7', 'PAY-7-review-1.md').match(/not proved by a test/g)).toHaveLength(4);
});
