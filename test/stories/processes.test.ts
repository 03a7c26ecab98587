import { spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { writeFiles } from '../support/world/agents.ts';
import { createWorld, planFor, until } from '../support/world/index.ts';
import { withStore } from '../sweep/outcome.ts';

/** A killed process that nobody has reaped yet is still listed, as a zombie. */
function isAlive(pid) {
  const { stdout, error } = existsSync('/proc/self')
    ? { stdout: procState(pid) }
    : spawnSync('ps', ['-o', 'stat=', '-p', String(pid)], { encoding: 'utf8' });
  if (error) throw error;
  return /^[^Z]/.test(stdout.trim());
}

function procState(pid) {
  try {
    return readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ').at(-1);
  } catch {
    return '';
  }
}

/**
 * Gives a shell line that, the first time for each name, ignores SIGTERM, starts a child and waits for ever.
 * `pids(name)` resolves to those two once they are there.
 */
function stubbornIn(world) {
  const fileOf = (name) => join(world.dir, `${name}.pids`);
  return {
    line: (name) =>
      `if [ ! -e "${fileOf(name)}" ]; then trap '' TERM; sleep 600 & echo $$ $! >"${fileOf(name)}"; wait; fi`,
    pids: async (name) => {
      const text = await until(() => existsSync(fileOf(name)) && readFileSync(fileOf(name), 'utf8'));
      const pids = text.trim().split(' ').map(Number);
      onTestFinished(() => pids.filter(isAlive).forEach((pid) => process.kill(pid, 'SIGKILL')));
      expect(pids.map(isAlive)).toEqual([true, true]);
      return pids;
    },
  };
}

async function worldWithStubborn(roles, { testCommand = false } = {}) {
  const world = await createWorld();
  await world.planAndApprove('PAY-7');
  const { line, pids } = stubbornIn(world);
  const agentFor = (role) => ({
    kind: 'command',
    command: ['sh', '-c', `${line(role)}; exec "$@"`, 'sh', ...world.agent.command],
  });
  world.configure(
    { agents: Object.fromEntries(roles.map((role) => [role, agentFor(role)])) },
    testCommand
      ? { commands: { test: `if [ -e src/pay7.js ]; then ${line('test')}; fi; node run-tests.js` } }
      : {},
  );
  return { world, pids };
}

async function expectBuiltAtFirstAttempt(world) {
  expect(world.jira.status('PAY-7')).toBe('Code Review');
  expect(world.roles()).toEqual(['planner', 'writer', 'critic']);
  expect(world.jira.property('PAY-7').counters).toEqual({});
  const events = await withStore(world, async (store) => store.events((await store.runByKey('PAY-7')).id));
  expect(events.filter(({ kind }) => kind === 'fault')).toEqual([]);
}

/** Does what a service manager does: asks, and kills ten seconds later. */
async function stopWith(signal, { child, ended }) {
  child.kill(signal);
  const deadline = setTimeout(() => child.kill('SIGKILL'), 10_000);
  const result = await ended;
  clearTimeout(deadline);
  expect(result, result.stderr).toMatchObject({ code: 0, signal: null });
}

const logged = (daemon, text, times = 1) => until(() => daemon.output.stderr.split(text).length > times);

test('after SIGKILL a restart takes over, and ends the orphaned writer, critic and their children', async () => {
  const { world, pids } = await worldWithStubborn(['writer', 'critic']);
  const kill = ({ child, ended }) => (child.kill('SIGKILL'), ended);

  const first = world.spawnBuilt(['run']);
  const writers = await pids('writer');
  await kill(first);
  expect(writers.map(isAlive)).toEqual([true, true]);

  const second = world.spawnBuilt(['run']);
  const critics = await pids('critic');
  expect(writers.filter(isAlive)).toEqual([]);
  expect(second.output.stderr).toContain('ended what an earlier daemon left running');
  await kill(second);

  // A single pass waits for nothing, so it could not outlast a lease.
  expect((await world.spawnBuilt(['run', '--once']).ended).code).toBe(0);
  expect(critics.filter(isAlive)).toEqual([]);
  await expectBuiltAtFirstAttempt(world);
});

test('a stop ends a writer, a command and a critic that ignore SIGTERM, and costs no attempt', async () => {
  const { world, pids } = await worldWithStubborn(['writer', 'critic'], { testCommand: true });

  for (const [name, signal] of Object.entries({ writer: 'SIGTERM', test: 'SIGINT', critic: 'SIGTERM' })) {
    const daemon = world.spawnBuilt(['run']);
    const stubborn = await pids(name);
    await stopWith(signal, daemon);
    expect(stubborn.filter(isAlive), name).toEqual([]);
  }

  await world.settle();
  await expectBuiltAtFirstAttempt(world);
});

test('a stop does not wait for a tracker, a git remote or a forge that hangs', async () => {
  const world = await createWorld();
  await world.planAndApprove('PAY-7');
  async function stopWhileHanging(service, signal) {
    let isAsked = false;
    const recover = service.intercept(() => ((isAsked = true), new Promise(() => {})));
    const daemon = world.spawnBuilt(['run']);
    await until(() => isAsked);
    await stopWith(signal, daemon);
    recover();
  }

  await stopWhileHanging(world.jira, 'SIGINT');

  const { line, pids } = stubbornIn(world);
  writeFiles(world.origin.path, { 'hooks/README': '' });
  writeFileSync(join(world.origin.path, 'hooks/pre-receive'), `#!/bin/sh\n${line('remote')}\n`, {
    mode: 0o755,
  });
  const daemon = world.spawnBuilt(['run']);
  await pids('remote');
  await stopWith('SIGTERM', daemon);

  await stopWhileHanging(world.forge, 'SIGTERM');

  await world.settle();
  await expectBuiltAtFirstAttempt(world);
});

test('a stop does not wait for a mail server that never finishes its answer', async () => {
  const server = createServer((socket) => {
    const drip = setInterval(() => socket.write('250-One moment\r\n'), 500);
    socket.on('error', () => {}).on('close', () => clearInterval(drip));
    socket.resume().write('220 Hello\r\n');
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  const mail = { url: `smtp://127.0.0.1:${server.address().port}`, to: 'ops@example.com' };
  const planner = ({ key }) => planFor(key, { blocked: 'Refunds are handled elsewhere.' });
  const world = await createWorld({ config: { mail }, planner });
  world.file('PAY-7');

  const daemon = world.spawnBuilt(['run']);
  await once(server, 'connection');
  await stopWith('SIGTERM', daemon);

  const [{ position }] = await withStore(world, (store) => store.runs());
  expect(position.outbox).toMatchObject([{ kind: 'alert' }]);
});

test('a second daemon is refused, while status, pause and resume work, and a pause outlasts a restart', async () => {
  const world = await createWorld({ config: { pollInterval: '100ms' } });
  const built = (...args) => world.spawnBuilt(args).ended;
  const first = world.spawnBuilt(['run']);
  await logged(first, 'started');

  const second = await built('run');
  expect(second.code).toBe(2);
  expect(second.stderr).toContain(`Another Lanekeeper is already running on ${world.stateDir}`);
  expect((await built('pause')).code).toBe(0);
  expect((await built('status')).stdout).toMatch(/paused/i);
  await stopWith('SIGTERM', first);

  world.file('PAY-7');
  const searches = () => world.jira.requests.filter(({ path }) => path.includes('/search')).length;
  const before = searches();
  world.spawnBuilt(['run']);
  await until(() => searches() >= before + 4);
  expect(world.writes()).toEqual([]);

  expect((await built('resume')).code).toBe(0);
  await until(() => world.attached('PAY-7').length > 0);
});

test('a changed config, prompt or rubric is taken up, and a bad edit leaves the last good one', async () => {
  const world = await createWorld({ config: { pollInterval: '100ms' } });
  const packaged = (path) => readFileSync(new URL(`../../${path}`, import.meta.url), 'utf8');
  const [prompt, rubric] = [packaged('prompts/planner.md'), packaged('rubrics/default.yaml')];
  const own = { prompts: 'prompts', rubric: 'rubric.yaml' };
  writeFiles(world.dir, { 'prompts/planner.md': prompt, 'rubric.yaml': rubric });
  world.configure(own);
  const daemon = world.spawnBuilt(['run']);
  await logged(daemon, 'started');
  async function edit(change, expected) {
    const from = daemon.output.stderr.length;
    if (typeof change === 'function') change();
    else writeFiles(world.dir, change);
    await until(() => expected.test(daemon.output.stderr.slice(from)));
  }

  await edit(() => world.configure({ ...own, lanes: { ui: {} } }), /config reloaded/);
  await edit({ 'prompts/planner.md': `${prompt}\nThink of the auditors.` }, /config reloaded/);
  await edit({ 'rubric.yaml': rubric.replace('logic,', 'rounding, logic,') }, /config reloaded/);
  await edit({ 'prompts/planner.md': '{{ noSuchVariable }}' }, /noSuchVariable/);
  await edit({ 'rubric.yaml': 'threshold: high' }, /the last good one stays/);
  await edit({ 'lanes.config.yaml': 'lanes: [' }, /lanes\.config\.yaml/);

  world.file('PAY-7', { labels: ['ui'] });
  await until(() => world.said('PAY-7').length > 0);
  world.jira.move('PAY-7', 'Plan Approved');
  await until(() => world.calls('critic').length > 0);
  expect(world.calls('planner')[0].prompt).toContain('Think of the auditors.');
  expect(world.calls('critic')[0].prompt).toContain('rounding, logic,');
});
