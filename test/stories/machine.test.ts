import { cpSync, existsSync, readdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished, test } from 'vitest';
import { createWorld, honestFiles, until } from '../support/world/index.ts';

/** One fault would escalate the ticket. */
const STRICT = { limits: { faults: 1 } };

function expectBuiltAtNoCost(world) {
  expect(world.jira.status('PAY-7'), world.lastSaid('PAY-7')).toBe('Code Review');
  expect(world.jira.property('PAY-7').counters).toEqual({});
}

const LOSSES = {
  deleted: { lose: (dir) => rmSync(dir, { recursive: true }), remains: false },
  moved: { lose: (dir) => renameSync(dir, `${dir}.old`), remains: false },
  replaced: {
    lose(dir) {
      cpSync(dir, `${dir}.copy`, { recursive: true });
      renameSync(dir, `${dir}.old`);
      renameSync(`${dir}.copy`, dir);
    },
    remains: true,
  },
  'robbed of state.db': { lose: (dir) => rmSync(join(dir, 'state.db')), remains: true },
};

test.each(Object.keys(LOSSES))(
  'a daemon whose state folder is %s ends its writer and exits, and a restart resumes',
  async (kind) => {
    const world = await createWorld({ config: STRICT, writer: [({ killed }) => killed] });
    await world.planAndApprove('PAY-7');
    const daemon = world.spawnBuilt(['run']);
    // After that note, the daemon writes nothing that could get in the way of the deletion.
    const writer = await until(
      () => existsSync(join(world.stateDir, 'activities.json')) && world.calls('writer')[0],
    );

    LOSSES[kind].lose(world.stateDir);

    await until(() => daemon.child.exitCode !== null);
    const { code, stderr } = await daemon.ended;
    expect(code).toBe(4);
    expect(stderr).toMatch(/state folder.* while Lanekeeper was running\. Start Lanekeeper again/);
    await writer.killed;
    expect(existsSync(world.stateDir)).toBe(LOSSES[kind].remains);
    await world.settle();
    expectBuiltAtNoCost(world);
    expect(world.calls('planner')).toHaveLength(1);
  },
);

test('an idle daemon with the local tracker and a listener exits too, and leaves no folder', async () => {
  const world = await createWorld({ config: { tracker: { kind: 'local' }, http: { port: 0 } } });
  const daemon = world.spawnBuilt(['run']);
  await until(() => daemon.output.stderr.includes('"started"'));

  renameSync(world.stateDir, `${world.stateDir}.old`);

  await until(() => daemon.child.exitCode !== null);
  expect(daemon.child.exitCode).toBe(4);
  expect(existsSync(world.stateDir)).toBe(false);
});

test.each([
  'npm error code ENOSPC',
  'ERROR: Could not install packages due to an OSError: [Errno 28] No space left on device',
  'cp: error writing vendor/big: Disk quota exceeded',
])('a setup that says "%s" waits, and goes on when there is room', async (complaint) => {
  const world = await createWorld({ config: { ...STRICT, branchPolicy: { dirty: 'escalate' } } });
  const room = join(world.dir, 'room');
  const setup = `[ -e '${room}' ] || { echo half >installed; echo '${complaint}' >&2; exit 1; }`;
  world.configure({}, { commands: { setup } });
  await world.planAndApprove('PAY-7');

  for (let tries = 0; tries < 3; tries++) await world.cli('run', '--once');
  expect(world.jira.status('PAY-7')).toBe('In Development');
  expect((await world.cli('status')).stdout).toContain('The disk is full');

  writeFileSync(room, '');
  await world.settle();
  expectBuiltAtNoCost(world);
});

test('a failing test that only mentions a full disk goes back to the writer', async () => {
  const broken = { 'src/pay7.js': "throw new Error('ENOSPC: No space left on device');\n" };
  const world = await createWorld({
    writer: [({ key, write }) => write({ ...honestFiles(key), ...broken })],
  });
  await world.planAndApprove('PAY-7');

  await world.runUntil(() => world.forge.pullRequests.length === 1);

  expect(world.jira.property('PAY-7').counters).toEqual({ attempts: 1 });
});

const LIMIT_MS = 3000;
const LIMITS = { faults: 1, agentSilence: '3s', agentTimeout: '3s', commandTimeout: '3s' };

/** Stops the processes for longer than every limit, and gives an overdue timer a moment to fire afterwards. */
async function suspend(pids) {
  const resume = () => pids.splice(0).forEach((pid) => process.kill(pid, 'SIGCONT'));
  onTestFinished(resume);
  for (const pid of pids) process.kill(pid, 'SIGSTOP');
  await sleep(LIMIT_MS + 1000);
  resume();
  await sleep(200);
}

test.each([
  ['writer', 'alone'],
  ['writer', 'with its children'],
  ['critic', 'alone'],
  ['critic', 'with its children'],
])('the %s is not ended for the time in which the daemon was suspended %s', async (role, how) => {
  const world = await createWorld();
  await world.planAndApprove('PAY-7');
  world.configure({ limits: LIMITS });
  world.scripts[role] = [
    async ({ pid, parentPid, honestly }) => {
      await suspend([...new Set([daemon.child.pid, ...(how === 'alone' ? [] : [parentPid, pid])])]);
      return honestly();
    },
  ];

  const daemon = world.spawnBuilt(['run', '--once']);
  await daemon.ended;

  expectBuiltAtNoCost(world);
  expect(world.roles()).toEqual(['planner', 'writer', 'critic']);
});

test('a lane command is not ended for the time in which the daemon was suspended', async () => {
  const world = await createWorld();
  await world.planAndApprove('PAY-7');
  const awake = join(world.dir, 'awake');
  const setup = `echo setup >>$LOG; until [ -e '${awake}' ]; do sleep 0.05; done`;
  world.configure({ limits: LIMITS }, { commands: { setup } });
  const daemon = world.spawnBuilt(['run', '--once']);
  await until(() => world.ran().includes('setup'));

  await suspend([daemon.child.pid]);
  writeFileSync(awake, '');
  await daemon.ended;

  expectBuiltAtNoCost(world);
});

test.each(['writer', 'critic'])('a %s that stays silent after a suspension is still ended', async (role) => {
  const world = await createWorld();
  await world.planAndApprove('PAY-7');
  world.configure({ limits: { agentSilence: '3s' } });
  world.scripts[role] = [({ killed }) => suspend([daemon.child.pid]).then(() => killed)];

  const daemon = world.spawnBuilt(['run', '--once']);
  await daemon.ended;

  expect(world.calls(role)).toHaveLength(2);
  expect(world.jira.status('PAY-7')).toBe('Code Review');
});

test('uncommitted edits that are too large for a patch are kept as a commit, and the ticket goes on', async () => {
  const dump = 'a line of a large dump\n'.repeat(500_000);
  const world = await createWorld({
    config: STRICT,
    writer: [({ write, killed }) => (write({ 'dump.txt': dump }), killed)],
  });
  await world.planAndApprove('PAY-7');
  await world.runUntil(() => world.calls('writer').length === 1);

  const { stderr } = await world.settle();

  expectBuiltAtNoCost(world);
  expect(readdirSync(world.stateDir)).not.toContain('patches');
  const [, clone, ref] = /too large for a patch.*git fetch '(.*?)' (\S+)`/.exec(stderr);
  const { gitIn, checkout } = world.origin;
  gitIn(checkout, 'fetch', '--quiet', clone, ref);
  expect(gitIn(checkout, 'cat-file', '-s', 'FETCH_HEAD:dump.txt')).toBe(String(dump.length));
});
