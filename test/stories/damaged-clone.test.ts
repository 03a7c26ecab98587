import { execFileSync } from 'node:child_process';
import { readdirSync, renameSync, rmSync, statSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { FACTORY_ROLES, routed, strategyIn } from '../support/world/factory.ts';
import { cloneOf, createWorld, exits, honestFiles, until } from '../support/world/index.ts';

/** One fault would escalate the ticket. */
const STRICT = { limits: { faults: 1 } };

const filesIn = (dir) =>
  readdirSync(dir, { recursive: true })
    .map((name) => join(dir, name))
    .filter((path) => statSync(path).isFile());
const empty = (dir) => filesIn(dir).forEach((file) => (rmSync(file), writeFileSync(file, '')));
const gitIn = (world, ...args) => world.origin.gitIn(cloneOf(world), ...args);

function removeObject(world, name) {
  const id = gitIn(world, 'rev-parse', name);
  rmSync(join(cloneOf(world), 'objects', id.slice(0, 2), id.slice(2)));
}

const DAMAGE = {
  deleted: (world) => rmSync(cloneOf(world), { recursive: true }),
  'left with empty objects': (world) => empty(join(cloneOf(world), 'objects')),
  'left with empty refs': (world) => empty(join(cloneOf(world), 'refs')),
  'left with an empty HEAD': (world) => writeFileSync(join(cloneOf(world), 'HEAD'), ''),
  'short of one object': (world) => removeObject(world, 'origin/main^{tree}'),
  'left with half a pack'(world) {
    gitIn(world, 'repack', '-adq');
    const pack = filesIn(cloneOf(world)).find((file) => file.endsWith('.pack'));
    execFileSync('chmod', ['u+w', pack]);
    truncateSync(pack, Math.floor(statSync(pack).size / 2));
  },
};

async function cloneCheck(world) {
  const { checks } = JSON.parse((await world.cli('doctor', '--json')).stdout);
  return checks.find(({ subject }) => subject === 'Lane api: clone')?.level;
}

function expectInReviewAtNoCost(world) {
  expect(world.jira.status('PAY-7'), world.lastSaid('PAY-7')).toBe('Code Review');
  expect(world.jira.property('PAY-7').counters).toEqual({});
  expect(world.origin.changedFiles('PAY-100-api')).toEqual(Object.keys(honestFiles('PAY-7')));
}

test.each(Object.keys(DAMAGE))(
  'a clone that is %s between runs is found by doctor, and fixed',
  async (kind) => {
    const world = await createWorld({ config: STRICT });
    await world.planAndApprove('PAY-7');
    DAMAGE[kind](world);
    expect(await cloneCheck(world)).toBe('failure');

    await world.settle();

    expectInReviewAtNoCost(world);
    expect(await cloneCheck(world)).toBe('pass');
  },
);

test.each(Object.keys(DAMAGE))(
  'a clone that is %s during the review costs the ticket nothing',
  async (kind) => {
    const world = await createWorld({
      config: STRICT,
      critic: [({ honestly }) => (DAMAGE[kind](world), honestly())],
    });
    await world.planAndApprove('PAY-7');

    const { stderr } = await world.settle();

    expectInReviewAtNoCost(world);
    expect(stderr).toContain('damaged clone made again');
    expect(stderr).not.toContain('cannot be reached');
  },
);

test.each(['planner', 'writer'])('the clone can be deleted under the %s', async (role) => {
  const world = await createWorld({
    config: STRICT,
    [role]: [({ honestly }) => (DAMAGE.deleted(world), honestly())],
  });

  await world.build('PAY-7');

  expectInReviewAtNoCost(world);
});

test('a branch that is whole is taken from a damaged clone, and not written again', async () => {
  const world = await createWorld({ config: STRICT, critic: [exits(75)] });
  await world.build('PAY-7');
  empty(join(cloneOf(world), 'refs', 'remotes'));

  await world.settle();

  expectInReviewAtNoCost(world);
  expect(world.calls('writer')).toHaveLength(1);
});

test('a rework whose commit went with the clone is written again, and never skipped', async () => {
  const world = await createWorld({ config: STRICT, critic: ['pass', exits(75)] });
  await world.build('PAY-7');
  await world.say('PAY-7', '@agent retry Refuse zero too.');
  DAMAGE.deleted(world);

  await world.settle();

  expectInReviewAtNoCost(world);
  expect(world.origin.show('PAY-100-api', 'src/pay7.js')).toContain('Attempt 3');
});

test('an escalated ticket is retried from its pushed branch', async () => {
  const world = await createWorld({ config: { limits: { faults: 1, attempts: 1 } }, critic: ['fail'] });
  await world.build('PAY-7');
  DAMAGE['left with empty objects'](world);

  await world.say('PAY-7', '@agent retry');

  expectInReviewAtNoCost(world);
});

test('a running daemon follows a pull request through damage after damage, and keeps two of the clones', async () => {
  const world = await createWorld({ config: { ...STRICT, pollInterval: '100ms' } });
  await world.build('PAY-7');
  const daemon = world.start(['run']);
  const count = (text) => daemon.output.stderr.split(text).length - 1;

  for (const round of [1, 2, 3]) {
    empty(join(cloneOf(world), 'objects'));
    world.origin.push('main', { 'NEWS.md': `${round}\n` }, 'Add news');
    await until(() => count('damaged clone made again') >= round);
    await until(() =>
      gitIn(world, 'for-each-ref', 'refs/remotes/origin/main').includes(world.origin.tip('main')),
    );
  }
  await daemon.stop();

  expectInReviewAtNoCost(world);
  expect(world.roles()).toEqual(['planner', 'writer', 'critic']);
  expect(readdirSync(join(world.stateDir, 'damaged'))).toHaveLength(2);
});

test("work that is lost at the factory's stop is built again, and the old approval does not release it", async () => {
  const world = await createWorld({ ...FACTORY_ROLES, config: { ...STRICT, flow: 'factory' } });
  await world.plan('PAY-7');
  DAMAGE.deleted(world);

  await world.say('PAY-7', '@agent approve');
  expect(world.said('PAY-7').join()).toContain('The work that you were asked about is lost');
  expect(world.origin.branches()).toEqual(['main']);

  await world.say('PAY-7', '@agent approve');
  expect(world.origin.show('PAY-100-api', 'src/pay7.js')).toContain('Attempt 2');
});

test('a hotfix whose candidates are lost goes back to triage', async () => {
  const world = await createWorld({
    ...FACTORY_ROLES,
    config: { ...STRICT, flow: 'factory' },
    router: routed('hotfix'),
    writer: ({ key, prompt, write }) => write(honestFiles(key, strategyIn(prompt))),
    hotfixArbiter: ({ number }) => (number === 1 ? exits(75) : FACTORY_ROLES.hotfixArbiter),
  });
  await world.plan('PAY-7');
  DAMAGE.deleted(world);

  await world.settle();

  expect(world.jira.status('PAY-7'), world.lastSaid('PAY-7')).toBe('Code Review');
  expect(world.calls('triage')).toHaveLength(2);
});

test.each(['index', 'notes.json'])("a worktree's empty %s costs nothing", async (name) => {
  const spoil = () => writeFileSync(join(world.stateDir, 'indexes', 'PAY-7', name), '');
  const world = await createWorld({
    config: STRICT,
    writer: ({ honestly }) => (spoil(), honestly()),
    critic: ({ honestly }) => (spoil(), honestly()),
  });

  await world.build('PAY-7');

  expectInReviewAtNoCost(world);
  expect(world.roles()).toEqual(['planner', 'writer', 'critic']);
});

test('a remote that is away, or has an oddly written commit, leaves a healthy clone alone', async () => {
  const world = await createWorld({ config: STRICT });
  const { git, path, tip } = world.origin;
  const odd = join(world.dir, 'odd-commit');
  const person = 'Dana dana@example.com 1 +0000';
  writeFileSync(
    odd,
    `tree ${tip('main^{tree}')}\nparent ${tip('main')}\nauthor ${person}\ncommitter ${person}\n\nOld\n`,
  );
  git('update-ref', 'refs/heads/main', git('hash-object', '-t', 'commit', '-w', '--literally', odd));
  await world.planAndApprove('PAY-7');

  renameSync(path, `${path}.away`);
  expect((await world.settle()).stderr).toContain('cannot be reached');
  renameSync(`${path}.away`, path);
  await world.settle();

  expectInReviewAtNoCost(world);
  expect(readdirSync(world.stateDir)).not.toContain('damaged');
  expect(await cloneCheck(world)).toBe('pass');
});
