import { expect, test } from 'vitest';
import { createWorld, honestFiles, planFor } from '../support/world/index.ts';

const broken = ({ key, write }) =>
  write({ ...honestFiles(key), 'src/pay7.js': 'exports.pay7 = () => true;\n' });

test('a red lint or test goes back to the writer with its output, and no critic is paid for it', async () => {
  const world = await createWorld({
    lane: { commands: { lint: '! grep -r "console.log" src' } },
    writer: [
      ({ key, write }) => write({ ...honestFiles(key), 'src/pay7.js': 'console.log("debugging");\n' }),
      broken,
    ],
  });

  await world.build('PAY-7');

  expect(world.roles()).toEqual(['planner', 'writer', 'writer', 'writer', 'critic']);
  expect(world.calls('writer')[1].prompt).toContain('src/pay7.js:console.log("debugging")');
  expect(world.calls('writer')[2].prompt).toContain('AssertionError');
  expect(world.jira.status('PAY-7')).toBe('Code Review');
});

test('a test that fails once and then passes is reported as flaky', async () => {
  const world = await createWorld({
    lane: {
      commands: { test: 'test -f $LOG -o ! -f src/pay7.js || { touch $LOG; exit 1; }; node run-tests.js' },
    },
  });

  await world.build('PAY-7');

  expect(world.calls('writer')).toHaveLength(1);
  expect(world.forge.pullRequests[0].body).toContain('flaky');
});

test('where the base is red too, the ticket says so once, uses no attempt, and goes on when the base moves', async () => {
  const world = await createWorld({
    config: { limits: { attempts: 1 } },
    files: { 'src/total.js': 'exports.total = () => 0;\n' },
  });

  await world.build('PAY-7');
  await world.say('PAY-7', 'Any news?');
  expect(world.jira.status('PAY-7')).toBe('In Development');
  expect(world.said('PAY-7').slice(1)).toEqual([expect.stringContaining('the base branch is red too')]);

  world.origin.push('main', { 'src/total.js': 'exports.total = ([a, b]) => a + b;\n' }, 'Fix the total');
  await world.settle();

  expect(world.roles()).toEqual(['planner', 'writer', 'critic']);
  expect(world.jira.status('PAY-7')).toBe('Code Review');
  expect(world.origin.changedFiles('PAY-100-api')).toEqual(['src/pay7.js', 'test/pay7.test.js']);
});

test('a failure in testing escalates, unless autoFix gives it one repair that is graded again', async () => {
  const world = await createWorld({ lane: { commands: { scan: '! grep -r "Attempt 1" src' } } });

  await world.build('PAY-1');
  expect(world.jira.moves('PAY-1').slice(-2)).toEqual(['In Testing', 'Escalated']);
  expect(world.lastSaid('PAY-1')).toContain('src/pay1.js:// Attempt 1');

  world.configure({ autoFix: true });
  await world.build('PAY-2');
  expect(world.roles().slice(3)).toEqual(['planner', 'writer', 'critic', 'writer', 'critic']);
  expect(world.jira.status('PAY-2')).toBe('Code Review');

  world.configure({ autoFix: true }, { commands: { scan: 'false' } });
  await world.build('PAY-3');
  expect(world.calls('writer').filter(({ key }) => key === 'PAY-3')).toHaveLength(2);
  expect(world.lastSaid('PAY-3')).toContain('No automatic fixes are left');
});

test('an install is reused for an unchanged lockfile, and made afresh when a writer has edited it', async () => {
  const setup = 'echo setup >> $LOG; mkdir vendor; echo original > vendor/lib.js';
  const world = await createWorld({
    lane: {
      reuseSetup: true,
      commands: { setup, test: 'grep -q original vendor/lib.js && node run-tests.js' },
    },
    writer: ({ write, honestly }) => (write({ 'vendor/lib.js': 'patched' }), honestly()),
  });

  await world.build('PAY-1');
  await world.build('PAY-2');

  expect(world.ran()).toEqual(['setup']);
  expect(['PAY-1', 'PAY-2'].map(world.jira.status)).toEqual(['Code Review', 'Code Review']);
});

test('a setup that keeps failing with the change escalates with its output', async () => {
  const world = await createWorld({
    lane: { commands: { setup: 'test ! -f package.json || { echo The registry is down; exit 1; }' } },
    planner: ({ key }) => planFor(key, { files: [...planFor(key).files, 'package.json'] }),
    writer: ({ honestly, write }) => (honestly(), write({ 'package.json': '{}' })),
  });
  await world.planAndApprove('PAY-7');

  await world.runUntil(() => world.jira.status('PAY-7') === 'Escalated');

  expect(world.lastSaid('PAY-7')).toContain('The registry is down');
  expect(world.roles()).toEqual(['planner', 'writer']);
});
