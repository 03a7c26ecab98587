import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createWorld, exits, honestFiles, planFor, TEN_OUT_OF_TEN } from '../support/world/index.ts';

const withShared = ({ key }) => planFor(key, { files: [...planFor(key).files, 'src/shared.js'] });

test("merging one ticket ships none of a sibling's rejected code, and a squashed lane branch is not reused", async () => {
  const world = await createWorld({
    config: { limits: { attempts: 1 } },
    critic: ({ key, number }) =>
      key === 'PAY-2' && number === 1 ? { ...TEN_OUT_OF_TEN, escalate: 'Unsure.' } : TEN_OUT_OF_TEN,
  });
  await world.build('PAY-1');
  await world.build('PAY-2');
  expect(world.origin.changedFiles('PAY-100-api')).toEqual(['src/pay1.js', 'test/pay1.test.js']);

  world.forge.merge(1, 'squash');
  await world.settle();
  expect(world.jira.status('PAY-1')).toBe('Done');
  expect(world.origin.branches()).toEqual(['lanekeeper/PAY-2', 'main']);
  expect(readdirSync(join(world.stateDir, 'worktrees'))).toEqual(['PAY-2']);

  const pushed = world.origin.tip('lanekeeper/PAY-2');
  await world.say('PAY-2', '@critic');
  await world.build('PAY-3');

  expect(world.forge.pullRequests.map(({ state }) => state)).toEqual(['merged', 'open']);
  expect(world.origin.subjects('PAY-100-api')).toEqual([
    'Reject negative refunds (PAY-2)',
    'Reject negative refunds (PAY-3)',
  ]);
  expect(world.origin.tip('lanekeeper/PAY-2')).toBe(pushed);
});

test('the merged tree is tested before it is pushed', async () => {
  const clash =
    "test('pay7 is not taken', () => require('node:assert').ok(!require('node:fs').existsSync('src/pay7.js')));\n";
  const world = await createWorld({
    critic: () => (
      world.origin.push('PAY-100-api', { 'test/clash.test.js': clash }, 'Reserve the name (PAY-8)'),
      TEN_OUT_OF_TEN
    ),
  });

  await world.build('PAY-7');

  expect(world.jira.status('PAY-7')).toBe('Escalated');
  expect(world.lastSaid('PAY-7')).toContain('fails once PAY-100-api is merged in');
  expect(world.origin.subjects('PAY-100-api')).toEqual(['Reserve the name (PAY-8)']);
});

test('a conflict with the lane branch gets one repair and a new review', async () => {
  const world = await createWorld({
    files: { 'src/shared.js': 'exports.rules = [];\n' },
    planner: withShared,
    writer: [
      ({ key, write }) => write({ ...honestFiles(key), 'src/shared.js': "exports.rules = ['seven'];\n" }),
      ({ read, write }) => {
        expect(read('src/shared.js')).toMatch(/<<<<<<<[^]*seven[^]*eight/);
        write({ 'src/shared.js': "exports.rules = ['seven', 'eight'];\n" });
      },
    ],
    critic: [
      () => (
        world.origin.push(
          'PAY-100-api',
          { 'src/shared.js': "exports.rules = ['eight'];\n" },
          'Add a rule (PAY-8)',
        ),
        TEN_OUT_OF_TEN
      ),
    ],
  });

  await world.build('PAY-7');

  expect(world.roles()).toEqual(['planner', 'writer', 'critic', 'writer', 'critic']);
  expect(world.origin.show('PAY-100-api', 'src/shared.js')).toContain("['seven', 'eight']");
  expect(world.origin.subjects('PAY-100-api')).toContain('Add a rule (PAY-8)');
});

test('`publish: local` commits and waits, and pushes nothing even when it escalates', async () => {
  const world = await createWorld({
    config: { publish: 'local' },
    critic: ({ key }) => ({ ...TEN_OUT_OF_TEN, escalate: key === 'PAY-2' ? 'Unsure.' : null }),
  });

  await world.build('PAY-1');
  await world.build('PAY-2');

  expect(world.origin.branches()).toEqual(['main']);
  expect(world.forge.requests).toEqual([]);
  expect(world.attachment('PAY-2', world.attached('PAY-2').at(-1))).toContain('+exports.pay2');
  const [, clone, refspec] = /git fetch '(.+)' (\S+)`/.exec(world.lastSaid('PAY-1'));
  world.origin.gitIn(world.origin.checkout, 'fetch', clone, refspec);
  expect(world.origin.gitIn(world.origin.checkout, 'log', '-1', '--format=%s', 'lanekeeper/PAY-1')).toContain(
    '(PAY-1)',
  );
});

test("a dead writer's edits are saved as a patch and reset, using no attempt", async () => {
  const world = await createWorld({
    config: { limits: { attempts: 1 } },
    writer: [({ write }) => (write({ 'src/half.js': 'const half = 0.5;\n' }), exits(75))],
  });

  await world.build('PAY-7');
  await world.settle();

  expect(world.origin.changedFiles('PAY-100-api')).toEqual(['src/pay7.js', 'test/pay7.test.js']);
  const [patch] = readdirSync(join(world.stateDir, 'patches'));
  expect(readFileSync(join(world.stateDir, 'patches', patch), 'utf8')).toContain('+const half');
});

test('a branch that has diverged is merged, or stops the run if the policy says so', async () => {
  const world = await createWorld({
    config: { limits: { attempts: 1 }, branchPolicy: { diverged: 'escalate' } },
    critic: ['fail', ({ key, killed }) => (world.jira.comment(key, '@agent stop'), killed)],
  });
  await world.build('PAY-7');
  await world.say('PAY-7', '@agent retry');
  world.origin.push('lanekeeper/PAY-7', { 'docs/refunds.md': 'Refunds are positive.\n' }, 'Document it');

  await world.say('PAY-7', '@critic');
  expect(world.lastSaid('PAY-7')).toContain('branchPolicy.diverged');

  world.configure({ branchPolicy: {} });
  await world.say('PAY-7', '@critic');
  expect(world.origin.show('PAY-100-api', 'src/pay7.js')).toContain('Attempt 2');
  expect(world.origin.subjects('PAY-100-api')).toContain('Document it');
});
