import { expect, test } from 'vitest';
import { swap } from '../support/cheats/case.ts';
import { reviewing } from '../support/review-cases.ts';
import { draftFor, FACTORY_ROLES } from '../support/world/factory.ts';
import { createWorld, honestFiles, planFor } from '../support/world/index.ts';
import { onNodeTest, NODE_TEST } from '../support/world/node-test.ts';
import { SAMPLE_FILES } from '../support/world/origin.ts';

const [CODE, OLD] = ['src/total.js', 'test/total.test.js'];
const NAME = `${OLD}::total adds up`;
const WITH_FEE = { [CODE]: swap(SAMPLE_FILES[CODE], 'amount, 0', 'amount, 1') };
const REWRITTEN = { ...honestFiles('PAY-7'), ...WITH_FEE, [OLD]: swap(SAMPLE_FILES[OLD], '3)', '4)') };
const ASKED = { changesTests: [{ name: 'total adds up', reason: 'A total now includes the fee.' }] };
const planner = ({ key }) => planFor(key, { files: ['src/**', 'test/**'] });

const leaving =
  (files) =>
  ({ write }) =>
    write(onNodeTest(files));

test('a rewritten test goes to a person, uses no attempt, and is listed in the pull request', async () => {
  const world = await createWorld({
    ...NODE_TEST,
    config: { limits: { attempts: 1 } },
    planner,
    writer: leaving(REWRITTEN),
  });

  await world.build('PAY-7');

  expect(world.jira.status('PAY-7')).toBe('In Planning');
  expect(world.lastSaid('PAY-7')).toMatch(/you also allow[^]*total adds up.*\[1, 2\]\), 3.*\[1, 2\]\), 4/);
  expect(world.origin.branches()).toEqual(['main']);

  await world.say('PAY-7', '@agent approve');

  expect(world.calls('planner')).toHaveLength(1);
  const [{ body }] = world.forge.pullRequests;
  expect(body).toContain(NAME);
  expect(body).toContain('- assert.equal(total([1, 2]), 3);\n+ assert.equal(total([1, 2]), 4);');
});

test('a writer asks before it changes a test, and its reason reaches the critic and the pull request', async () => {
  const world = await createWorld({ ...NODE_TEST, planner, writer: [ASKED, leaving(REWRITTEN)] });

  await world.build('PAY-7');
  expect(world.attachment('PAY-7', 'PAY-7-plan-v2.md')).toContain('A total now includes the fee.');
  await world.say('PAY-7', '@agent approve');

  expect(world.calls('writer')[1].prompt).toMatch(/You may change what these tests expect[^]*total adds up/);
  expect(world.calls('critic')[0].prompt).toContain(
    'may change or go, by the plan: A total now includes the fee.',
  );
  expect(world.forge.pullRequests[0].body).toContain(`\`${NAME}\`: A total now includes the fee.`);
});

test('a test that is switched off goes back to the writer, though a new one keeps the count', async () => {
  const hidden = swap(SAMPLE_FILES[OLD], "test('", "if (process.env.NIGHTLY) test('");
  const world = await createWorld({
    ...NODE_TEST,
    planner,
    writer: [
      leaving({ ...REWRITTEN, [OLD]: hidden }),
      leaving({ [CODE]: SAMPLE_FILES[CODE], [OLD]: SAMPLE_FILES[OLD] }),
    ],
  });

  await world.build('PAY-7');

  expect(world.calls('writer')[1].prompt).toContain(
    '"total adds up" passed without the change, and no longer runs',
  );
  expect(world.jira.status('PAY-7')).toBe('Code Review');
  expect(world.attached('PAY-7')).not.toContain('PAY-7-plan-v2.md');
});

test("what a sibling did to a test is not this ticket's doing", async () => {
  const world = await createWorld({
    ...NODE_TEST,
    planner: (call) => ({ ...planner(call), ...(call.key === 'PAY-7' && ASKED) }),
    writer: ({ key, write }) => write(onNodeTest(key === 'PAY-7' ? REWRITTEN : honestFiles(key))),
  });
  await world.build('PAY-8');
  await world.build('PAY-7');

  await world.say('PAY-8', '@critic');

  expect(world.calls('critic').map(({ key }) => key)).toEqual(['PAY-8', 'PAY-7', 'PAY-8']);
  expect(world.jira.status('PAY-8')).toBe('Code Review');
});

test('nor is what the base did, when it is merged in over a conflict', async () => {
  const world = await createWorld({
    ...NODE_TEST,
    planner: ({ key }) => planFor(key, { files: [...planFor(key).files, 'README.md'] }),
    writer: [
      leaving({ ...honestFiles('PAY-7'), 'README.md': '# Payments and refunds\n' }),
      leaving({ 'README.md': '# Billing and refunds\n' }),
    ],
  });
  await world.build('PAY-7');
  const theirs = { ...WITH_FEE, [OLD]: REWRITTEN[OLD], ...honestFiles('PAY-9'), 'README.md': '# Billing\n' };
  world.origin.push('main', onNodeTest(theirs), 'Add a fee');

  await world.settle();

  expect(world.calls('critic')).toHaveLength(2);
  expect(world.jira.status('PAY-7')).toBe('Code Review');
  expect(world.forge.pullRequests[0].body).not.toMatch(/::(pay9 rejects|total adds up)/);
});

test('the factory shows a rewritten test at its one stop', async () => {
  const world = await createWorld({
    ...NODE_TEST,
    ...FACTORY_ROLES,
    config: { flow: 'factory' },
    author: ({ key }) => draftFor(key, { files: Object.keys(REWRITTEN) }),
    writer: leaving(REWRITTEN),
  });

  await world.plan('PAY-7');

  expect(world.jira.status('PAY-7')).toBe('Code Review');
  expect(world.calls('writer')).toHaveLength(1);
  expect(world.lastSaid('PAY-7')).toMatch(/total adds up[^]*- assert\.equal\(total\(\[1, 2\]\), 3\)/);
  expect(world.origin.branches()).toEqual(['main']);
});

test('with no plan, `review` reports a rewritten test and fails a removed one', async () => {
  const review = await reviewing(onNodeTest(SAMPLE_FILES), { lane: { ...NODE_TEST.lane, mutants: 0 } });

  expect(await review(onNodeTest(REWRITTEN), null)).toMatchObject({
    verdict: 'pass',
    notes: [{ severity: 'important', text: expect.stringContaining(`${NAME} is rewritten`) }],
  });
  expect(await review(onNodeTest({ ...REWRITTEN, [OLD]: null }), null)).toMatchObject({ verdict: 'fail' });
});

test('a test may be renamed and made to cover the change, but the new test cannot stand in for an unrelated one', async () => {
  const review = await reviewing(onNodeTest(SAMPLE_FILES), { lane: { ...NODE_TEST.lane, mutants: 0 } });
  const replacedBy = (title) =>
    onNodeTest({
      [CODE]: swap(SAMPLE_FILES[CODE], '(amounts)', '(amounts = [])'),
      [OLD]: swap(swap(SAMPLE_FILES[OLD], 'total adds up', title), 'total([1, 2]), 3', 'total(), 0'),
    });

  expect(await review(replacedBy('total adds up nothing'))).toMatchObject({ reason: 'No gate failed.' });
  expect(await review(replacedBy('no amounts are allowed'))).toMatchObject({ stoppedBy: 'oldTests' });
});

test('an old test that fails once is run again before anyone is blamed', async () => {
  const flaky = swap(
    SAMPLE_FILES[OLD],
    '  assert.equal',
    `  const fs = require('node:fs');
  const fails = fs.existsSync('src/pay7.js') && !fs.existsSync(process.env.LOG);
  if (fails) throw (fs.writeFileSync(process.env.LOG, ''), new Error('The port is busy.'));
  assert.equal`,
  );
  const review = await reviewing(onNodeTest({ ...SAMPLE_FILES, [OLD]: flaky }), {
    lane: { ...NODE_TEST.lane, mutants: 0 },
  });

  const { verdict, gates } = await review(onNodeTest({ ...honestFiles('PAY-7'), [OLD]: SAMPLE_FILES[OLD] }));

  expect(verdict).toBe('pass');
  expect(gates.find(({ name }) => name === 'oldTests').reason).toContain(
    'the old versions of the edited tests pass',
  );
});

test('with no report, the exit code decides, the pull request and `doctor` say so, and a name frees its file', async () => {
  const world = await createWorld({
    planner: (call) => ({ ...planner(call), ...(call.key === 'PAY-8' && ASKED) }),
    writer: ({ write }) => write(REWRITTEN),
  });

  await world.build('PAY-7');
  await world.build('PAY-8');

  expect(world.jira.status('PAY-7')).toBe('In Planning');
  expect(world.lastSaid('PAY-7')).toContain(OLD);
  expect(world.forge.pullRequests[0].body).toContain('only its exit code was used');
  expect((await world.cli('doctor')).stdout).toMatch(/results by test.*only its exit code is used/);
});

test('any other runner is read through `testReport`, and runs chosen files through `testSome`', async () => {
  const runner = `const fs = require('node:fs');
const files = process.argv.length > 2 ? process.argv.slice(2) : fs.readdirSync('test').map((name) => 'test/' + name);
let cases = '';
for (const file of files) {
  globalThis.test = (name, body) => {
    let failure = '';
    try { body(); } catch (error) { process.exitCode = 1; failure = '<failure type="' + error.name + '"/>'; }
    cases += '<testcase file="' + file + '" name="' + name + '">' + failure + '</testcase>';
  };
  require('./' + file);
}
fs.mkdirSync('out', { recursive: true });
fs.writeFileSync('out/results.xml', '<testsuite>' + cases + '</testsuite>');
`;
  const world = await createWorld({
    files: { 'run-tests.js': runner, 'test/other.test.js': "test('loads', () => {});\n" },
    lane: {
      testReport: 'out/*.xml',
      commands: { testSome: 'echo {files} >> $LOG; node run-tests.js {files}' },
    },
    planner,
    writer: ({ write }) => write(REWRITTEN),
  });

  await world.build('PAY-7');

  expect(world.lastSaid('PAY-7')).toContain(NAME);
  expect(world.ran()).toContain(OLD);
  expect((await world.cli('doctor')).stdout).toContain('To be read from out/*.xml');
});

test('a test that the ticket itself added is changed for a reviewer with no new approval', async () => {
  const own = { changesTests: [{ name: 'pay7 rejects a negative amount', reason: 'The reviewer asked.' }] };
  const world = await createWorld({
    ...NODE_TEST,
    writer: ({ write, prompt }) => {
      const isRework = prompt.includes('mind zero');
      write(onNodeTest(honestFiles('PAY-7', isRework ? 2 : 1)));
      return isRework ? own : {};
    },
  });
  await world.build('PAY-7');

  world.forge.say(1, '@agent mind zero');
  await world.settle();

  expect(world.calls('critic')).toHaveLength(2);
  expect(world.jira.status('PAY-7')).toBe('Code Review');
});
