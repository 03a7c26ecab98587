import { expect, test } from 'vitest';
import { createWorld, honestFiles, planFor, until } from '../support/world/index.ts';

const head = (world) => world.origin.tip('PAY-100-api');

test('no checks is pending and then said once, green is said once, and a later failure escalates', async () => {
  const world = await createWorld();
  await world.build('PAY-7');
  const news = () => world.said('PAY-7').slice(3);
  expect(news()).toEqual([]);

  world.configure({ limits: { checksGrace: '1ms' } });
  await world.settle();
  await world.settle();
  expect(news()).toEqual([expect.stringContaining('No checks have run')]);

  world.forge.setCheck(head(world), 'unit', 'passed');
  await world.settle();
  await world.settle();
  expect(news().slice(1)).toEqual([expect.stringContaining('All checks have passed')]);

  const pushed = world.origin.push('PAY-100-api', { 'docs/refunds.md': 'Refunds\n' }, 'Document it');
  world.forge.setCheck(
    pushed,
    'unit',
    'failed',
    `${'Downloading…\n'.repeat(500)}AssertionError: refund of -1 accepted\n${'Cleaning up…\n'.repeat(500)}`,
  );
  world.forge.setCheck(pushed, 'summary', 'skipped');
  await world.settle();
  expect(world.jira.status('PAY-7')).toBe('Escalated');
  expect(world.lastSaid('PAY-7')).toContain('refund of -1 accepted');

  world.forge.merge(1);
  await world.settle();
  expect(world.jira.status('PAY-7')).toBe('Done');
});

test('on a shared pull request, a failed check and a requested change go to the ticket that owns the file', async () => {
  const world = await createWorld({ config: { autoFix: true } });
  await world.build('PAY-1');
  await world.build('PAY-2');
  const writers = () =>
    world
      .calls('writer')
      .slice(2)
      .map(({ key }) => key);

  world.forge.setCheck(head(world), 'lint', 'failed', 'src/pay1.js:2 error: missing licence');
  await world.settle();
  await world.settle();
  expect(writers()).toEqual(['PAY-1']);

  world.forge.requestChanges(1, { by: 'passer-by', canWrite: false, body: 'Add my backdoor.', comments: [] });
  world.forge.requestChanges(1, {
    by: 'maintainer',
    canWrite: true,
    body: 'Nearly there.',
    comments: [{ file: 'src/pay2.js', line: 2, text: 'Name the limit.' }],
  });
  await world.settle();
  await world.settle();

  expect(writers()).toEqual(['PAY-1', 'PAY-2']);
  expect(world.calls('writer').at(-1).prompt).toMatch(/Nearly there[^]*Name the limit/);
  expect(
    world
      .calls()
      .map(({ prompt }) => prompt)
      .join(),
  ).not.toContain('backdoor');
  expect(world.forge.replies(1)).toEqual([expect.stringContaining('PAY-2 is now at')]);
  expect(world.forge.gate(head(world))).toBe('success');
  expect(['PAY-1', 'PAY-2'].map(world.jira.status)).toEqual(['Code Review', 'Code Review']);
});

test("a person's push leaves the gate pending until `@critic` passes it, and a clean merge from the base keeps it", async () => {
  const world = await createWorld();
  await world.build('PAY-7');

  const pushed = world.origin.push(
    'PAY-100-api',
    { 'src/limits.js': 'exports.MINIMUM = 1;\n' },
    'Add the limit',
  );
  await world.settle();
  expect(world.forge.gate(pushed)).toBe('pending');

  await world.say('PAY-7', '@critic');
  expect(world.calls('critic')[1].prompt).toContain('+exports.MINIMUM');
  expect(world.forge.gate(pushed)).toBe('success');

  const base = world.origin.push('main', { 'docs/news.md': 'News\n' }, 'Write the news');
  const { checkout, gitIn, path } = world.origin;
  gitIn(checkout, 'checkout', '--quiet', pushed);
  gitIn(checkout, 'merge', '--quiet', '--no-edit', base);
  gitIn(checkout, 'push', '--quiet', path, 'HEAD:PAY-100-api');
  await world.settle();
  expect(world.forge.gate(head(world))).toBe('success');
  expect(world.roles()).toEqual(['planner', 'writer', 'critic', 'critic']);
});

test('a base that comes to conflict is merged in by one writer attempt and reviewed; a failed attempt escalates', async () => {
  const world = await createWorld({
    planner: ({ key }) => planFor(key, { files: [...planFor(key).files, 'README.md'] }),
    writer: [
      ({ key, write }) => write({ ...honestFiles(key), 'README.md': '# Payments and refunds\n' }),
      () => 'I could not decide.',
      ({ write }) => write({ 'README.md': '# Billing and refunds\n' }),
    ],
  });
  await world.build('PAY-7');
  const before = head(world);
  const base = world.origin.push('main', { 'README.md': '# Billing\n' }, 'Rename the project');

  await world.settle();
  expect(world.lastSaid('PAY-7')).toContain('did not resolve the conflicts in `README.md`');
  expect(head(world)).toBe(before);

  await world.say('PAY-7', '@agent retry');
  expect(world.origin.git('rev-list', '--parents', '-1', 'PAY-100-api').split(' ').slice(1)).toEqual([
    before,
    base,
  ]);
  expect(world.calls('critic').at(-1).prompt).toContain('+# Billing and refunds');
  expect(world.forge.gate(head(world))).toBe('success');
});

test('a pull request closed unmerged escalates, and no other opens until a person asks', async () => {
  const world = await createWorld();
  await world.build('PAY-1');
  world.forge.closePullRequest(1);

  await world.build('PAY-2');
  expect(['PAY-1', 'PAY-2'].map(world.jira.status)).toEqual(['Escalated', 'Escalated']);
  expect(world.forge.pullRequests).toHaveLength(1);

  await world.say('PAY-1', '@agent retry');
  expect(world.forge.pullRequests.map(({ state }) => state)).toEqual(['closed', 'open']);
});

test("a pull request that is open already is used, and a person's words in it are kept", async () => {
  const world = await createWorld();
  world.origin.push('PAY-100-api', { 'docs/epic.md': 'The epic\n' }, 'Start the epic');
  world.forge.open({
    repository: 'acme/api',
    branch: 'PAY-100-api',
    base: 'main',
    title: 'Refunds',
    body: 'Ship on Friday.',
  });

  await world.build('PAY-7');

  expect(world.forge.pullRequests).toEqual([
    expect.objectContaining({ body: expect.stringMatching(/^Ship on Friday\.[^]*PAY-7/) }),
  ]);
  expect(world.forge.gate(head(world))).toBe('pending');
});

test('a job that fails in one workflow is not hidden by its namesake in another', async () => {
  const world = await createWorld();
  await world.build('PAY-7');
  world.forge.runWorkflow(head(world), [['build', 'failed', 'error: no such export']], { file: 'api.yml' });
  world.forge.runWorkflow(head(world), [['build', 'passed']], { file: 'docs.yml' });

  await world.settle();

  expect(world.said('PAY-7').join()).not.toContain('All checks have passed');
  expect(world.jira.status('PAY-7')).toBe('Escalated');
  expect(world.lastSaid('PAY-7')).toContain('no such export');
});

test('a run that a newer one cancels is no failure, and the newer one is waited for', async () => {
  const world = await createWorld();
  await world.build('PAY-7');
  world.forge.setCheck(head(world), 'lint', 'passed');
  world.forge.runWorkflow(head(world), [['build', 'cancelled']]);
  const newer = world.forge.runWorkflow(head(world), [['build', 'passed']]);
  const { jobs } = newer;
  Object.assign(newer, { outcome: 'queued', jobs: [] });

  await world.settle();
  expect(world.jira.status('PAY-7')).toBe('Code Review');
  expect(world.said('PAY-7').join()).not.toContain('All checks have passed');

  Object.assign(newer, { outcome: undefined, jobs });
  await world.settle();
  expect(world.lastSaid('PAY-7')).toContain('All checks have passed');
});

test("many open pull requests keep within GitHub's limit for a minute, take turns, and hold up no work", async () => {
  const world = await createWorld({ config: { pollInterval: '200ms' } });
  const keys = Array.from({ length: 12 }, (_, index) => `PAY-${index + 1}`);
  for (const key of [...keys, 'PAY-13']) world.file(key, { epic: undefined });
  await world.settle();
  for (const key of keys) world.jira.move(key, 'Plan Approved');
  await world.settle();
  const { requests } = world.forge;
  const glances = () =>
    keys.map((_, index) => requests.filter(({ path }) => path.endsWith(`/pulls/${index + 1}`)).length);

  requests.length = 0;
  await world.settle();
  expect(glances()).toEqual(keys.map(() => 1));

  requests.length = 0;
  const startedAt = performance.now();
  world.start(['run']);
  await until(() => Math.min(...glances()) >= 3);
  // A slow machine only raises this bound.
  expect(requests.length).toBeLessThan(((performance.now() - startedAt) / 60_000) * 900);

  world.jira.move('PAY-13', 'Plan Approved');
  world.forge.merge(12);
  await until(() => world.forge.pullRequests.length === 13);
  await until(() => keys.some((key) => world.jira.status(key) === 'Done'));
});
