import { execFileSync } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { FACTORY_ROLES, routed } from '../support/world/factory.ts';
import { createWorld, DESCRIPTION } from '../support/world/index.ts';

function filesIn(dir) {
  return readdirSync(dir, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name))
    .map((file) => [file, readFileSync(file, 'base64')]);
}

/** Also checks that it has left no trace. */
async function dryRun(world) {
  const traces = () => [world.writes().length, world.calls().length, world.ran(), filesIn(world.dir)];
  const before = traces();
  const { code, stdout, stderr } = await world.cli('run', '--dry-run');
  expect(code, stderr).toBe(0);
  expect(traces()).toEqual(before);
  return { stdout, picked: [...stdout.matchAll(/^ +\d+\. +(\S+)/gm)].map(([, key]) => key) };
}

/** The tickets for which a real pass calls an agent, in order. */
async function workedOn(world) {
  const before = world.calls().length;
  await world.settle();
  return [
    ...new Set(
      world
        .calls()
        .slice(before)
        .map(({ key }) => key),
    ),
  ];
}

test('"LGTM" on a plan is no work, read or unread, and a request is', async () => {
  const world = await createWorld({ config: { concurrency: 1 } });
  for (const key of ['PAY-1', 'PAY-2', 'PAY-3', 'PAY-4']) world.file(key);
  await world.settle();
  await world.say('PAY-1', 'LGTM');
  world.jira.comment('PAY-2', 'LGTM');
  world.jira.comment('PAY-3', 'Mind the zero.');
  world.jira.edit('PAY-4', { summary: 'Reject all refunds' });

  const { stdout, picked } = await dryRun(world);

  expect(picked).toEqual(['PAY-3', 'PAY-4']);
  expect(stdout).toMatch(/PAY-3 .*commented on the plan[^]*not pick[^]*PAY-1 .*waits for approval/);
  expect(await workedOn(world)).toEqual(picked);
});

test('a blocker that has landed on the same lane branch blocks nothing', async () => {
  const world = await createWorld();
  await world.build('PAY-1');
  for (const [key, epic] of [
    ['PAY-2', 'PAY-100'],
    ['PAY-3', 'PAY-200'],
  ]) {
    await world.plan(key, { epic });
    world.jira.block('PAY-1', key);
  }
  for (const key of ['PAY-2', 'PAY-3']) world.jira.move(key, 'Plan Approved');

  const { stdout, picked } = await dryRun(world);

  expect(picked).toEqual(['PAY-2']);
  expect(stdout).toMatch(/PAY-3 .*Blocked by PAY-1\. It would only get a comment/);
  expect(await workedOn(world)).toEqual(picked);
});

test('invalid tickets and a refused approval are no work, and a fixed ticket is', async () => {
  const world = await createWorld({
    config: { tracker: { approvers: ['lead'] }, lanes: { web: { base: 'trunk' } } },
  });
  await world.plan('PAY-1', { labels: [] });
  await world.planAndApprove('PAY-2');
  world.jira.edit('PAY-1', { labels: ['api'] });
  world.file('PAY-3', { summary: ' ' });
  world.file('PAY-4', { labels: ['web'] });

  const { stdout, picked } = await dryRun(world);

  expect(picked).toEqual(['PAY-1']);
  expect(stdout).toMatch(/PAY-2 .*move to In Planning[^]*PAY-3 .*no summary[^]*PAY-4 .*no branch `trunk`/i);
  expect(await workedOn(world)).toEqual(picked);
});

test('a pull request is work only when it has news', async () => {
  const world = await createWorld();
  await world.build('PAY-1');
  world.jira.comment('PAY-1', 'Nice.');
  expect((await dryRun(world)).picked).toEqual([]);
  expect(await workedOn(world)).toEqual([]);

  world.forge.requestChanges(1, { body: 'Rename it.' });
  const { stdout, picked } = await dryRun(world);

  expect(picked).toEqual(['PAY-1']);
  expect(stdout).toContain('Something has changed');
  expect(await workedOn(world)).toEqual(picked);
});

test("the local forge's files stay as they are, though a merge is noticed", async () => {
  const world = await createWorld({ config: { forge: { kind: 'local' } } });
  await world.build('PAY-1');
  expect((await dryRun(world)).picked).toEqual([]);

  execFileSync('git', ['update-ref', 'refs/heads/main', 'PAY-100-api'], { cwd: world.origin.path });

  expect((await dryRun(world)).picked).toEqual(['PAY-1']);
  await world.settle();
  expect(world.jira.status('PAY-1')).toBe('Done');
});

test('tickets that back off, have left the query or are paused are named, as are files at the doors', async () => {
  const world = await createWorld({
    config: { pollInterval: '10m', doors: { folder: 'inbox' }, tracker: { jql: 'labels = api' } },
    writer: ({ key, honestly }) => (world.jira.edit(key, { labels: ['api-old'] }), honestly()),
  });
  await world.build('PAY-1');
  const reopen = world.jira.removeTransition('In Planning');
  await world.plan('PAY-2');
  reopen();
  mkdirSync(join(world.dir, 'inbox'), { recursive: true });
  writeFileSync(join(world.dir, 'inbox', 'new.md'), `# Refunds\n\n${DESCRIPTION}`);

  const { stdout, picked } = await dryRun(world);
  expect(picked).toEqual([]);
  expect(stdout).toMatch(/PAY-2 .*backing off[^]*PAY-1 .*no longer matches[^]*try to file[^]*new\.md/);

  world.file('PAY-3');
  await world.cli('pause');
  expect((await dryRun(world)).stdout).toMatch(/Nothing would be picked[^]*PAY-3 +Lanekeeper is paused/);
});

test("the factory's question and its stop are work only once they are answered", async () => {
  const router = [routed('feature', { confidence: 0.2, question: 'Which refunds?' }), routed('feature')];
  const world = await createWorld({ ...FACTORY_ROLES, router, config: { flow: 'factory' } });
  await world.plan('PAY-7');
  expect((await dryRun(world)).stdout).toMatch(/Nothing would be picked[^]*Which refunds\?/);

  world.jira.comment('PAY-7', 'All of them.');
  expect((await dryRun(world)).picked).toEqual(['PAY-7']);
  expect(await workedOn(world)).toEqual(['PAY-7']);

  world.jira.comment('PAY-7', 'Looking at it now.');
  expect((await dryRun(world)).picked).toEqual([]);
  expect(await workedOn(world)).toEqual([]);

  world.jira.comment('PAY-7', '@agent approve');
  expect((await dryRun(world)).picked).toEqual(['PAY-7']);
  await world.settle();
  expect(world.forge.pullRequests).toHaveLength(1);
});
