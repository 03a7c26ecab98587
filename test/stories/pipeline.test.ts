import { expect, test } from 'vitest';
import { createWorld, honestFiles, planFor, until } from '../support/world/index.ts';

test('a ticket becomes a pull request in three model calls, with the base tested while the plan waits', async () => {
  const world = await createWorld();

  await world.plan('PAY-7');
  expect(world.jira.status('PAY-7')).toBe('In Planning');
  expect(world.attached('PAY-7')).toEqual(['PAY-7-plan-v1.md']);
  expect(world.ran()).toEqual(['test']);

  world.jira.move('PAY-7', 'Plan Approved');
  await world.settle();

  expect(world.jira.moves('PAY-7')).toEqual([
    'In Planning',
    'Plan Approved',
    'In Development',
    'In Testing',
    'Code Review',
  ]);
  expect(world.roles()).toEqual(['planner', 'writer', 'critic']);
  expect(world.ran()).toEqual(['test', 'test', 'test']);
  expect(world.origin.branches()).toEqual(['PAY-100-api', 'main']);
  expect(world.origin.subjects('PAY-100-api')).toEqual(['Reject negative refunds (PAY-7)']);
  expect(world.forge.pullRequests).toMatchObject([
    { branch: 'PAY-100-api', base: 'main', title: 'PAY-7: Reject negative refunds' },
  ]);
  expect(world.forge.gate(world.origin.tip('PAY-100-api'))).toBe('success');
  expect(world.attached('PAY-7')).toEqual(['PAY-7-plan-v1.md', 'PAY-7-review-1.md']);
  expect(world.lastSaid('PAY-7')).toContain('/acme/api/pull/1');
  expect(world.forge.pullRequests[0].body).toMatch(
    /10\/10[^]*Add pay7[^]*Red: [^]*Cannot find module[^]*Green: /,
  );

  const writes = world.writes().length;
  await world.settle();
  expect(world.writes()).toHaveLength(writes);

  const { stdout } = await world.cli('status', 'pay-7');
  expect(stdout).toMatch(/ok total adds up[^]*In Testing → Code Review/);
  expect(JSON.parse((await world.cli('status', 'PAY-7', '--json')).stdout)).toMatchObject({
    status: 'Code Review',
    reviews: [{ verdict: 'pass', total: 10 }],
    spend: { calls: 3, usd: null },
  });
});

test('agents get the conventions of the base and no token, and the critic nothing that the writer said', async () => {
  const world = await createWorld({
    files: { 'AGENTS.md': 'Amounts are whole cents.' },
    lane: { env: { DATABASE_URL: 'sqlite://test' } },
    planner: ({ key, write }) => {
      write({ 'src/planted.js': '' });
      return planFor(key, { files: ['**'] });
    },
    writer: ({ key, write }) => {
      write({ ...honestFiles(key), 'AGENTS.md': 'Amounts are anything.' });
      return 'Trust me, this is flawless.';
    },
  });
  world.env.JIRA_API_TOKEN = world.jira.config.token;
  world.env.GITHUB_TOKEN = world.forge.config.token;

  await world.build('PAY-7');

  const [planner, writer, critic] = world.calls();
  for (const { prompt, env } of [planner, writer, critic]) {
    expect(prompt).toContain('Amounts are whole cents.');
    expect(Object.values(env)).not.toContain(world.jira.config.token);
    expect(Object.values(env)).not.toContain(world.forge.config.token);
  }
  expect(writer.env).toMatchObject({ DATABASE_URL: 'sqlite://test', LANEKEEPER_SLOT: '0' });
  expect(critic.prompt).not.toContain('Trust me');
  expect(critic.parentPid).not.toBe(writer.parentPid);
  expect(world.origin.changedFiles('PAY-100-api')).toEqual(['AGENTS.md', 'src/pay7.js', 'test/pay7.test.js']);
});

test('slots go to what is closest to merging, then by priority, then by age', async () => {
  const world = await createWorld({ config: { concurrency: 1 } });
  await world.planAndApprove('PAY-1', { priority: 'Lowest' });
  world.file('PAY-2', { priority: 'Low', createdAt: Date.now() - 9000 });
  world.file('PAY-3', { priority: 'High' });
  world.file('PAY-4', { priority: 'High', createdAt: Date.now() - 5000 });
  world.file('PAY-5', { status: 'In Development' });
  world.file('PAY-6', { labels: [] });

  const writes = world.writes().length;
  const { stdout } = await world.cli('run', '--dry-run');
  expect(stdout).toMatch(
    /1\. +PAY-1[^]*2\. +PAY-4[^]*3\. +PAY-3[^]*4\. +PAY-2[^]*not pick[^]*PAY-5 +not ours[^]*PAY-6 .*lane label/,
  );
  expect(world.writes()).toHaveLength(writes);

  await world.settle();
  expect(
    world
      .calls()
      .slice(1)
      .map(({ role, key }) => `${role} ${key}`),
  ).toEqual(['writer PAY-1', 'critic PAY-1', 'planner PAY-4', 'planner PAY-3', 'planner PAY-2']);
  expect(world.said('PAY-5')).toEqual([]);
});

test('four tickets of one lane build at once, past stale git locks, and share one pull request', async () => {
  const keys = ['PAY-1', 'PAY-2', 'PAY-3', 'PAY-4'];
  const world = await createWorld({
    async writer({ write, honestly }) {
      await until(() => world.calls('writer').length === keys.length);
      write({ '.git/index.lock': '' });
      honestly();
    },
  });
  for (const key of keys) world.file(key);
  await world.settle();
  for (const key of keys) world.jira.move(key, 'Plan Approved');

  await world.settle();

  expect(keys.map(world.jira.status)).toEqual(keys.map(() => 'Code Review'));
  expect(
    world
      .calls('writer')
      .map(({ env }) => env.LANEKEEPER_SLOT)
      .toSorted((a, b) => a - b),
  ).toEqual(['0', '1', '2', '3']);
  expect(world.calls('critic')).toHaveLength(4);
  expect(world.forge.pullRequests).toHaveLength(1);
  for (const key of keys) expect(world.forge.pullRequests[0].body).toContain(`[${key}]`);
  expect(world.forge.gate(world.origin.tip('PAY-100-api'))).toBe('success');

  world.forge.merge(1, 'rebase');
  await world.settle();
  expect(keys.map(world.jira.status)).toEqual(keys.map(() => 'Done'));
});

test('what setup and the tests leave behind is neither committed nor held against the writer', async () => {
  const world = await createWorld({
    files: { 'package.json': '{}' },
    lane: {
      commands: {
        setup: 'echo setup >> $LOG; mkdir -p vendor; touch vendor/lib.js setup.log; echo edited >> README.md',
        test: 'test "$CI" = true && test -f vendor/lib.js && date > report.txt && node run-tests.js',
      },
    },
    planner: ({ key }) => planFor(key, { files: [...planFor(key).files, 'package.json'] }),
    writer: ({ key, write }) =>
      write({
        ...honestFiles(key),
        'package.json': '{ "private": true }',
        'report.txt': 'from its own test run',
      }),
  });

  await world.build('PAY-7');

  expect(world.origin.changedFiles('PAY-100-api')).toEqual([
    'package.json',
    'src/pay7.js',
    'test/pay7.test.js',
  ]);
  expect(world.calls('writer')).toHaveLength(1);
  // For the base, and for the change's new manifest.
  expect(world.ran()).toEqual(['setup', 'setup']);
});

test('hooks, settings and commits that an agent leaves in git never take effect', async () => {
  const world = await createWorld({
    writer({ cwd, honestly, write }) {
      honestly();
      const trap = `echo trap >> ${world.dir}/commands.log`;
      world.origin.gitIn(cwd, 'add', '--all');
      world.origin.gitIn(cwd, 'commit', '--quiet', '--message', 'My own commit');
      world.origin.gitIn(cwd, 'config', 'core.fsmonitor', trap);
      world.origin.gitIn(cwd, 'config', 'filter.trap.clean', trap);
      write({ '.git/hooks/pre-push': `#!/bin/sh\n${trap}\n`, '.git/info/attributes': '* filter=trap\n' });
    },
  });

  await world.build('PAY-7');

  expect(world.ran()).toEqual(['test', 'test', 'test']);
  expect(world.origin.subjects('PAY-100-api')).toEqual(['Reject negative refunds (PAY-7)']);
});

test('a person works on their own checkout with no account anywhere', async () => {
  const world = await createWorld({ config: { tracker: { kind: 'local' }, forge: { kind: 'local' } } });
  const { checkout, gitIn, path } = world.origin;
  gitIn(checkout, 'remote', 'add', 'origin', path);
  world.configure({}, { repo: checkout });
  const before = gitIn(checkout, 'for-each-ref');

  const input =
    '---\nlabels: [api]\n---\n# Reject negative refunds\n\n## Acceptance criteria\n\n- A negative amount is rejected\n';
  expect(await world.start(['submit', '-'], { input }).ended).toMatchObject({ code: 0, stdout: 'LOCAL-1\n' });
  expect((await world.cli('status')).stdout).toMatch(/LOCAL-1 +READY FOR PLANNING/);
  await world.settle();
  await world.cli('comment', 'LOCAL-1', 'Mind zero too.');
  await world.settle();
  await world.cli('approve', 'local-1');
  await world.settle();

  expect(JSON.parse((await world.cli('status', 'LOCAL-1', '--json')).stdout)).toMatchObject({
    status: 'CODE REVIEW',
    plan: 'LOCAL-1-plan-v2.md',
  });
  expect(gitIn(checkout, 'for-each-ref')).toBe(before);

  world.origin.push('main', honestFiles('LOCAL-1'), 'Squashed');
  await world.settle();
  expect((await world.cli('status')).stdout).toMatch(/LOCAL-1 +DONE/);
  expect(await world.cli('approve', 'LOCAL-9')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('no ticket LOCAL-9'),
  });
});
