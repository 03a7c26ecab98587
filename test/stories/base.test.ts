import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createWorld, honestFiles, planFor, until } from '../support/world/index.ts';
import { NODE_TEST, onNodeTest } from '../support/world/node-test.ts';
import { SAMPLE_FILES } from '../support/world/origin.ts';

const INSTALL = 'echo setup >> $LOG; mkdir -p vendor; echo "$PWD" > vendor/home';
const CANNOT_RUN = { 'run-tests.js': `require('./gone.js');\n${SAMPLE_FILES['run-tests.js']}` };

const failing = (count) => ({
  'test/legacy.test.js': Array.from(
    { length: count },
    (_, index) => `test('legacy ${index}', () => {\n  throw new Error('old fault');\n});\n`,
  ).join(''),
});

/** Under `node --test`, with that many old tests that fail. */
const redWorld = (count, lane = {}, more = {}) =>
  createWorld({
    files: { ...NODE_TEST.files, ...onNodeTest(failing(count)) },
    lane: { ...NODE_TEST.lane, ...lane },
    writer: ({ key, number, write }) => write(onNodeTest(honestFiles(key, number))),
    ...more,
  });

test('the base is tested once for all tickets while their plans wait, and each keeps an install at its own path', async () => {
  const world = await createWorld({
    files: NODE_TEST.files,
    lane: {
      reuseSetup: true,
      commands: { setup: INSTALL, test: 'grep -qx "$PWD" vendor/home && node --test test/*.js' },
    },
    writer: ({ key, write }) => write(onNodeTest(honestFiles(key))),
  });
  const runsOf = async (key) =>
    JSON.parse((await world.cli('status', key, '--json')).stdout)
      .events.filter(({ kind }) => kind === 'command')
      .map(
        ({ data }) =>
          `${data.command}${data.trial === 'the base' ? ' on the base' : data.files ? ' of some files' : ''}`,
      );

  await world.plan('PAY-1');
  await world.planAndApprove('PAY-2');
  expect([await runsOf('PAY-1'), await runsOf('PAY-2')]).toEqual([['setup', 'test on the base'], ['setup']]);
  await world.settle();

  expect(await runsOf('PAY-2')).toEqual(['setup', 'test', 'test of some files', 'test of some files']);
  expect(world.jira.status('PAY-2')).toBe('Code Review');
});

test('a suite that cannot run is reported with its error before any writer is called, and work starts when the base is fixed', async () => {
  const world = await createWorld({ files: CANNOT_RUN });

  await world.plan('PAY-7');
  expect(world.lastSaid('PAY-7')).toMatch(
    /The tests cannot run.* on `main`[^]*Cannot find module '.\/gone.js'/,
  );
  world.jira.move('PAY-7', 'Plan Approved');
  await world.settle();
  const runs = world.ran().length;
  await world.say('PAY-7', 'Any news?');
  expect(world.said('PAY-7')).toHaveLength(2);
  expect([world.roles(), world.ran().length]).toEqual([['planner'], runs]);

  world.origin.push('main', { 'gone.js': '' }, 'Bring the helper back');
  await world.settle();

  expect(world.roles()).toEqual(['planner', 'writer', 'critic']);
  expect(world.origin.changedFiles('PAY-100-api')).toEqual(['src/pay7.js', 'test/pay7.test.js']);
});

test('a mistyped test command is tried again when the config changes', async () => {
  const world = await createWorld({ lane: { commands: { test: 'nodee run-tests.js' } } });
  await world.build('PAY-7');
  expect(world.lastSaid('PAY-7')).toContain('nodee: not found');

  world.configure({}, { commands: { test: 'node run-tests.js' } });
  await world.settle();

  expect(world.jira.status('PAY-7')).toBe('Code Review');
});

test('a setup that fails is tried again by itself, and no writer is called meanwhile', async () => {
  const setup =
    'echo setup >> $LOG; test $(grep -c setup $LOG) -gt 3 || { echo The registry is down; exit 1; }';
  const world = await createWorld({ lane: { commands: { setup } } });
  await world.planAndApprove('PAY-7');
  expect(world.lastSaid('PAY-7')).toContain('The registry is down');

  await world.runUntil(() => world.jira.status('PAY-7') === 'Code Review');

  expect(world.ran().slice(0, 5)).toEqual(['setup', 'setup', 'setup', 'setup', 'test']);
  expect(world.roles()).toEqual(['planner', 'writer', 'critic']);
  expect(world.said('PAY-7').filter((text) => text.includes('registry'))).toHaveLength(1);
});

test.for([
  ['suite', { files: CANNOT_RUN }],
  ['setup', { lane: { commands: { setup: 'cat gone.js' } } }],
])('`@agent retry` lets a ticket repair the %s', async ([, settings]) => {
  const world = await createWorld({
    ...settings,
    planner: ({ key }) => planFor(key, { files: ['gone.js'] }),
    writer: ({ write }) => write({ 'gone.js': 'exports.isBack = true;\n' }),
  });
  await world.build('PAY-7');
  expect(world.roles()).toEqual(['planner']);

  await world.say('PAY-7', '@agent retry this ticket is the repair');

  expect(world.calls('writer').map(({ prompt }) => prompt)).toEqual([
    expect.stringContaining('already fails before any change'),
  ]);
  expect(world.origin.changedFiles('PAY-100-api')).toEqual(['gone.js']);
});

test('a repository with no test yet gets its first', async () => {
  const world = await createWorld({
    lane: { commands: { test: 'node --test spec/*.js' } },
    planner: ({ key }) => planFor(key, { files: ['src/pay7.js', 'spec/pay7.test.js'] }),
    writer({ key, write }) {
      const files = onNodeTest(honestFiles(key));
      write({ 'src/pay7.js': files['src/pay7.js'], 'spec/pay7.test.js': files['test/pay7.test.js'] });
    },
  });

  await world.build('PAY-7');

  expect(world.jira.status('PAY-7')).toBe('Code Review');
});

test('work goes on past known failures, may not add to them, and the pull request lists them', async () => {
  const another = `const test = require('node:test');\ntest('pay7 is wrong', () => {\n  require('node:assert').equal(require('../src/pay7.js').pay7(-1), true);\n});\n`;
  const writer = ({ key, number, write }) =>
    write({ ...onNodeTest(honestFiles(key, number)), ...(number === 1 && { 'test/pay7.test.js': another }) });
  const world = await redWorld(2, {}, { writer });

  await world.build('PAY-7');

  expect(world.roles()).toEqual(['planner', 'writer', 'writer', 'critic']);
  expect(world.calls('writer')[1].prompt).toContain('pay7 is wrong');
  expect(world.forge.pullRequests[0].body).toMatch(/[Kk]nown failures[^]*legacy 0[^]*legacy 1/);
});

test.for([
  [
    'a failure would hide the rest of the command',
    1,
    { commands: { test: 'node --test test/*.js && echo types are sound' } },
  ],
  ['the lane has `knownFailures: wait`', 1, { knownFailures: 'wait' }],
  ['more than 20 tests fail', 21, {}],
])('a red base is waited for where %s', async ([, count, lane]) => {
  const world = await redWorld(count, lane);

  await world.build('PAY-7');

  expect(world.lastSaid('PAY-7')).toContain('the base branch is red too');
  expect(world.forge.pullRequests).toEqual([]);
});

test("two tickets' tests want the same port, and nobody is blamed", async () => {
  // It keeps the port until the other ticket's run has failed to get it.
  const server = `const fs = require('node:fs');
const clashed = process.env.LOG + '.clashed';
if (fs.readdirSync('src').length > 1) {
  const server = require('node:net').createServer().on('error', (error) => { fs.writeFileSync(clashed, ''); throw error; });
  server.listen(process.env.LOG + '.socket', () => {
    const timer = setInterval(() => fs.existsSync(clashed) && setTimeout(() => (server.close(), clearInterval(timer)), 300), 20);
  });
}
`;
  const world = await createWorld({
    files: { 'serve.js': server },
    lane: { commands: { test: 'node serve.js && node run-tests.js' } },
  });
  await world.plan('PAY-1');
  await world.planAndApprove('PAY-2', { epic: 'PAY-200' });
  world.jira.move('PAY-1', 'Plan Approved');

  await world.settle();

  expect(existsSync(join(world.dir, 'commands.log.clashed'))).toBe(true);
  expect(world.calls('writer')).toHaveLength(2);
  expect(['PAY-1', 'PAY-2'].map(world.jira.status)).toEqual(['Code Review', 'Code Review']);
});

test('`status` says what a ticket is doing, and an install for a waiting plan gives its slot to a ticket that needs it', async () => {
  const world = await createWorld({
    config: { concurrency: 1, pollInterval: '50ms' },
    lane: { commands: { setup: 'echo setup >> $LOG; until test -f $LOG.go; do sleep 0.05; done' } },
  });
  world.file('PAY-1');
  world.start(['run']);
  await until(async () => /installing, \d+ s/.test((await world.cli('status')).stdout));
  expect((await world.cli('status', 'PAY-1')).stdout).toContain('installing');

  world.file('PAY-2');
  await until(() => world.attached('PAY-2').length > 0);
  expect(world.ran()).not.toContain('test');

  writeFileSync(join(world.dir, 'commands.log.go'), '');
  world.jira.move('PAY-1', 'Plan Approved');
  await until(() => world.jira.status('PAY-1') === 'Code Review');
});

test('`doctor --run` times each command, counts the tests, and says which checks the lane gets', async () => {
  const world = await redWorld(1, { commands: { ...NODE_TEST.lane.commands, setup: 'true', lint: 'true' } });
  const examine = async () => {
    const { code, stdout } = await world.cli('doctor', '--run', '--json');
    return {
      code,
      ...Object.fromEntries(
        JSON.parse(stdout).checks.map(({ subject, level, detail }) => [subject, `${level} ${detail}`]),
      ),
    };
  };

  expect(await examine()).toMatchObject({
    code: 0,
    'Lane api: running setup': expect.stringMatching(/^pass Took [\d.]+ s/),
    'Lane api: running lint': expect.stringMatching(/^pass Took [\d.]+ s/),
    'Lane api: running test': expect.stringMatching(
      /^warn.* Saw 2 tests: 1 passed, 1 failed[^]*known failures[^]*legacy 0/,
    ),
    'Lane api: checks': expect.stringContaining("by test, running only the change's test files"),
  });

  world.configure({}, { commands: { setup: 'echo The registry is down; exit 1', test: 'true' } });
  expect(await examine()).toMatchObject({
    code: 1,
    'Lane api: running setup': expect.stringContaining('The registry is down'),
  });
  expect(existsSync(world.stateDir)).toBe(false);
});
