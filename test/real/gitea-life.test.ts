import { afterAll, beforeAll, expect, test } from 'vitest';
import { startGitea, type Gitea } from '../support/gitea.ts';
import { createGiteaWorld, filesHolding, filesIn } from '../support/real-lanes.ts';
import { honestFiles, until } from '../support/world/index.ts';

const LANE_BRANCH = 'PAY-100-api';

let gitea: Gitea;
beforeAll(async () => {
  gitea = await startGitea();
});
afterAll(() => gitea?.close());

test('a ticket lives its whole life on Gitea, and the next one starts clean', async () => {
  const { world, name, pull } = await createGiteaWorld(gitea, { config: { pollInterval: '200ms' } });
  const { jira, origin } = world;
  const daemon = world.spawnBuilt(['run']);
  const eventually = (condition) =>
    until(condition).catch((error) => expect.fail(`${error.message}\n${daemon.output.stderr}`));
  const hears = (key, words) => eventually(() => world.said(key).some((text) => text.includes(words)));
  const reaches = (key, status) => eventually(() => jira.status(key) === status);
  /** Gitea learns of a push in the background, so this waits for a new head that carries the gate. */
  const gatedAfter = (earlier) =>
    eventually(async () => {
      const newest = (await gitea.pullRequests(name)).at(-1);
      const isNew = newest && newest.head !== earlier?.head;
      return isNew && (await gitea.gate(name, newest.head)) === 'success' && newest;
    });
  async function planAndApprove(key) {
    world.file(key);
    await hears(key, `${key}-plan-v1.md`);
    jira.move(key, 'Plan Approved');
  }
  const worktreeFiles = () => filesIn(world.stateDir).filter((file) => file.endsWith('/src/pay7.js'));

  await planAndApprove('PAY-7');
  const opened = await gatedAfter();
  expect(opened).toMatchObject({
    number: 1,
    branch: LANE_BRANCH,
    base: 'main',
    title: 'PAY-7: Reject negative refunds',
  });
  await hears('PAY-7', `${gitea.url}/acme/${name}/pulls/1`);
  expect(jira.status('PAY-7')).toBe('Code Review');
  expect(world.roles()).toEqual(['planner', 'writer', 'critic']);

  await gitea.requestChanges(name, 1, {
    body: 'Nearly there.',
    comments: [{ file: 'src/pay7.js', line: 2, text: 'Name the limit.' }],
  });
  const reworked = await gatedAfter(opened);
  expect(world.calls('writer')[1].prompt).toMatch(/Nearly there[^]*Name the limit/);
  expect(await gitea.replies(name, 1)).toEqual([expect.stringContaining('PAY-7 is now at')]);

  await gitea.setStatus(name, reworked.head, 'ci/integration', 'failure', 'A refund of -1 was accepted');
  await reaches('PAY-7', 'Escalated');
  expect(world.lastSaid('PAY-7')).toMatch(/ci\/integration[^]*A refund of -1 was accepted/);

  jira.comment('PAY-7', '@agent retry Mind the sign.');
  const fixed = await gatedAfter(reworked);
  expect(world.calls('writer')[2].prompt).toContain('Mind the sign.');
  await gitea.setStatus(name, fixed.head, 'ci/integration', 'success');
  await hears('PAY-7', 'All checks have passed');
  expect(jira.status('PAY-7')).toBe('Code Review');
  expect(worktreeFiles()).not.toEqual([]);

  await gitea.merge(name, 1, 'squash');
  await hears('PAY-7', 'was merged');
  await reaches('PAY-7', 'Done');
  pull();
  expect(origin.show('main', 'src/pay7.js')).toContain('Attempt 3');
  expect(origin.branches()).not.toContain(LANE_BRANCH);
  expect(worktreeFiles()).toEqual([]);

  await planAndApprove('PAY-8');
  const next = await gatedAfter(fixed);
  pull();
  expect(next).toMatchObject({ number: 2, branch: LANE_BRANCH, state: 'open' });
  expect(next.body).not.toContain('PAY-7');
  expect(origin.subjects(LANE_BRANCH)).toEqual([expect.stringMatching(/\(PAY-8\)$/)]);
  const shown = await gitea.call('acme', 'GET', `/repos/acme/${name}/pulls/2/files`);
  expect(shown.map(({ filename }) => filename)).toEqual(Object.keys(honestFiles('PAY-8')));

  daemon.child.kill();
  const { code, stderr } = await daemon.ended;
  expect(code).toBe(0);
  expect(world.calls()).toHaveLength(10);
  expect(await gitea.pushers(name, LANE_BRANCH)).toEqual(['lanekeeper']);
  const { token } = gitea.config;
  expect(filesHolding(token, world.dir)).toEqual([world.configFile]);
  expect(stderr + JSON.stringify(world.calls())).not.toContain(token);
});
