import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, existsSync, readFileSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import Database from 'better-sqlite3';
import { expect, inject, test } from 'vitest';
import { writeFiles } from '../support/world/agents.ts';
import { createWorld, DESCRIPTION, honestFiles, planFor } from '../support/world/index.ts';
import { withStore } from '../sweep/outcome.ts';

const megabytes = (count) => `${'refund '.repeat(142).padEnd(999)}\n`.repeat(count * 1000);
const eventsOf = (world, key) =>
  withStore(world, async (store) => store.events((await store.runByKey(key)).id));

test('a ticket with too much text is told the limit, and no agent is called', async () => {
  const world = await createWorld();
  world.file('PAY-7', { description: `${megabytes(0.25)}\n${DESCRIPTION}` });

  await world.settle();

  expect(world.lastSaid('PAY-7')).toContain('over the limit of 200,000 characters');

  expect(world.calls()).toEqual([]);
});

test.each([
  [2.5, 'past the review limit of 2 MB'],
  [30, 'past the limit of 20 MB'],
])('a diff of %s MB stops the ticket, and no critic is called', async (size, limit) => {
  const world = await createWorld({
    planner: ({ key }) => planFor(key, { files: ['**'] }),
    writer: ({ key, write }) => write({ ...honestFiles(key), 'src/words.txt': megabytes(size) }),
  });

  await world.build('PAY-7');

  expect(world.jira.status('PAY-7')).toBe('Escalated');
  expect(world.lastSaid('PAY-7')).toContain(limit);
  expect(world.roles()).toEqual(['planner', 'writer']);
});

test('an agent that prints without end is stopped, and the ticket is told the limit', async () => {
  const writer = { kind: 'command', command: ['yes', 'refund '.repeat(1000)] };
  const world = await createWorld();
  await world.planAndApprove('PAY-7');
  world.configure({ agents: { writer }, limits: { attempts: 1 } });

  await world.settle();

  expect(world.jira.status('PAY-7')).toBe('Escalated');
  expect(world.lastSaid('PAY-7')).toMatch(/limit on output.*32 Mi/);
});

test('a config that is too large is refused', async () => {
  const world = await createWorld();
  appendFileSync(world.configFile, `# ${'-'.repeat(5_000_000)}`);

  expect(await world.cli('run')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('larger than the limit of 4 MiB'),
  });
});

test('a database that is damaged or from a newer release is refused, and the ticket outlives it', async () => {
  const world = await createWorld();
  await world.planAndApprove('PAY-7');
  const file = join(world.stateDir, 'state.db');
  const healthy = readFileSync(file);
  const writes = world.writes().length;
  async function expectRefusal(code, message) {
    const before = readFileSync(file);
    for (const args of [['run', '--once'], ['status']])
      expect(await world.cli(...args)).toMatchObject({ code, stderr: expect.stringMatching(message) });
    expect(readFileSync(file).equals(before)).toBe(true);
    expect(world.writes()).toHaveLength(writes);
  }
  const change = (sql) => (writeFileSync(file, healthy), new Database(file).exec(sql).close());

  change("INSERT INTO kysely_migration VALUES ('999-later', '2099-01-01')");
  await expectRefusal(2, /state\.db was written by a newer Lanekeeper/);

  const damaged = /state\.db cannot be used.*It is damaged\. Restore a backup, or move it away/;
  for (const bytes of [
    'This is no database.',
    healthy.subarray(0, 10_000),
    Buffer.from(healthy).fill(7, 4096),
  ]) {
    writeFileSync(file, bytes);
    await expectRefusal(4, damaged);
  }
  change('UPDATE runs SET json = substr(json, 1, 40), summary = substr(summary, 1, 40)');
  await expectRefusal(4, /damaged\. Restore a backup, or move it away/);

  writeFiles(world.stateDir, { 'state.db': null });
  await world.settle();
  expect(world.jira.status('PAY-7')).toBe('Code Review');
  expect(world.roles()).toEqual(['planner', 'writer', 'critic']);
});

test('a file that the disk will not take is an outage, and not the fault of the ticket', async () => {
  const world = await createWorld({ planner: ({ key }) => `${megabytes(3)}${JSON.stringify(planFor(key))}` });
  world.file('PAY-7');
  async function runWithFilesUpTo(blocks) {
    const command = [process.execPath, join(inject('buildDir'), 'cli.js'), 'run', '--once'];
    const child = spawn('sh', ['-c', `ulimit -f ${blocks}; exec "$@"`, 'sh', ...command], {
      cwd: world.dir,
      env: world.env,
    });
    const [stderr, [code]] = await Promise.all([text(child.stderr), once(child, 'close')]);
    return { code, stderr };
  }

  // The first is too little for the database, and the second for the planner's answer.
  for (const blocks of [16, 2000]) {
    expect(await runWithFilesUpTo(blocks)).toMatchObject({
      code: 4,
      stderr: expect.stringMatching(/disk.*room/),
    });
  }

  expect(world.said('PAY-7')).toEqual([]);
  expect((await eventsOf(world, 'PAY-7')).filter(({ kind }) => kind === 'fault')).toEqual([]);
  world.scripts.planner = undefined;
  await world.settle();
  expect(world.attached('PAY-7')).toEqual(['PAY-7-plan-v1.md']);
});

test('retention drops the logs of finished tickets and old patches, and nothing else', async () => {
  const world = await createWorld();
  await world.build('PAY-7');
  world.forge.merge(1);
  await world.plan('PAY-8');
  const [old, recent] = ['old', 'recent'].map((name) => join(world.stateDir, 'patches', name));
  writeFiles(world.stateDir, { 'patches/old': '', 'patches/recent': '' });
  utimesSync(old, new Date(0), new Date(0));

  await world.settle();
  expect([old, recent].map(existsSync)).toEqual([false, true]);
  expect(await eventsOf(world, 'PAY-7')).not.toEqual([]);

  world.configure({ retention: '1ms' });
  await world.settle();
  expect(await eventsOf(world, 'PAY-7')).toEqual([]);
  expect(await eventsOf(world, 'PAY-8')).not.toEqual([]);
  const { stdout } = await world.cli('status', 'PAY-7', '--json');
  expect(JSON.parse(stdout)).toMatchObject({ status: 'Done', spend: { calls: 3 } });
});

test('retention removes the worktree of a cancelled ticket, and keeps that of one in review', async () => {
  const world = await createWorld();
  await world.build('PAY-7');
  await world.build('PAY-8');
  world.jira.move('PAY-7', 'Cancelled');
  const worktrees = () => ['PAY-7', 'PAY-8'].map((key) => existsSync(join(world.stateDir, 'worktrees', key)));
  await world.settle();
  await world.settle();
  expect(worktrees()).toEqual([true, true]);

  world.configure({ retention: '1ms' });
  await world.settle();

  expect(worktrees()).toEqual([false, true]);
});
