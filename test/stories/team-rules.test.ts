import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { createWorld } from '../support/world/index.ts';

const head = (world) => world.origin.tip('PAY-100-api');

test("every commit, merges too, passes a team's server-side rule, and is still known as its ticket's", async () => {
  const world = await createWorld({
    lane: {
      commit: { subject: '{type}({key}): {lowerSummary}', signOff: true },
      pullRequest: {
        title: '{type}: {summary}',
        draft: true,
        labels: ['bot'],
        reviewers: ['lead', 'unknown'],
      },
    },
  });
  writeFileSync(join(world.env.HOME, '.gitconfig'), '[user]\nname = Build Bot\nemail = bot@example.com\n');
  mkdirSync(join(world.origin.path, 'hooks'));
  const hook = String.raw`#!/bin/sh
    while read old new ref; do for commit in $(git rev-list $new --not --all); do
      git log -1 --format=%s $commit | grep -Eq '^(feat|fix)\(PAY-[0-9]+\): [a-z]' || exit 1
      git log -1 --format='%(trailers)' $commit | grep -q 'Signed-off-by: Build Bot <bot@example.com>$' || exit 1
    done; done`;
  writeFileSync(join(world.origin.path, 'hooks/pre-receive'), hook, { mode: 0o755 });

  world.file('PAY-7', { type: 'Bug' });
  await world.plan('PAY-8', { summary: 'Finish what PAY-7 began.' });
  for (const key of ['PAY-7', 'PAY-8']) world.jira.move(key, 'Plan Approved');
  await world.settle();

  expect(world.origin.subjects('PAY-100-api').toSorted()).toEqual(
    expect.arrayContaining([
      'feat(PAY-8): finish what PAY-7 began',
      'fix(PAY-7): reject negative refunds',
      expect.stringContaining('): merge PAY-100-api'),
    ]),
  );
  expect(world.forge.gate(head(world))).toBe('success');
  expect(world.forge.pullRequests).toMatchObject([
    {
      title: expect.stringMatching(/^(feat|fix): .*, and 1 more$/),
      isDraft: true,
      labels: ['bot'],
      reviewers: ['lead'],
    },
  ]);
  expect([...world.said('PAY-7'), ...world.said('PAY-8')].join()).toContain(
    'The reviewer `unknown` could not be added',
  );

  await world.say('PAY-7', '@critic only');
  expect(world.calls('critic').at(-1).prompt).not.toContain('src/pay8.js');
});

test('a subject without the key is refused when the config is read', async () => {
  const world = await createWorld({ lane: { commit: { subject: 'feat: {summary}' } } });

  expect(await world.cli('run', '--once')).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/commit\.subject.*must hold \{key\}/),
  });
});

test.for([
  {
    history: [
      'feat(api): add it\n\nSigned-off-by: Dana <dana@example.com>',
      'fix: fix it\n\nSigned-off-by: Dana <dana@example.com>',
    ],
    commit: { subject: '{type}: {lowerSummary} ({key})', signOff: true },
  },
  { history: ['[PAY-1] Add it', '[PAY-2] Fix it'], commit: { subject: '[{key}] {summary}' } },
  { history: ['Add it', 'fix: fix it'], commit: undefined },
])('`init` proposes $commit.subject from the history', async ({ history, commit }) => {
  const world = await createWorld();
  for (const [index, message] of [...history, ...history].entries())
    world.origin.push('main', { 'a.txt': String(index) }, message);

  const flags = ['--force', '--repo', world.origin.path, '--test', 'true', '--tracker', 'local'];
  expect(await world.cli('init', ...flags, '--agent-command', 'true')).toMatchObject({ code: 0 });

  const { api } = parse(readFileSync(world.configFile, 'utf8')).lanes;
  expect([api.commands.test, api.commit, api.pullRequest?.title]).toEqual(['true', commit, commit?.subject]);
});

test('an ignored check neither fails the ticket nor is waited for', async () => {
  const world = await createWorld({ lane: { checks: { ignore: ['preview*', 'lint (docs)'] } } });
  await world.build('PAY-7');
  world.forge.setCheck(head(world), 'unit', 'passed');
  world.forge.setCheck(head(world), 'lint (docs)', 'failed');
  world.forge.setStatus(head(world), 'Preview / deploy', 'pending');

  await world.settle();

  expect(world.lastSaid('PAY-7')).toContain('All checks have passed');
});

test.for([
  { held: 'was cancelled', jobs: [['build', 'cancelled']], more: {} },
  { held: 'waits for approval', jobs: [], more: { outcome: 'action_required' } },
])('a check that $held is pending, and said once', async ({ held, jobs, more }) => {
  const world = await createWorld();
  await world.build('PAY-7');
  world.forge.runWorkflow(head(world), jobs, more);

  await world.settle();
  world.forge.setStatus(head(world), 'lint', 'success');
  await world.settle();
  expect(world.said('PAY-7').slice(3)).toEqual([expect.stringContaining(held)]);
  expect(world.jira.status('PAY-7')).toBe('Code Review');

  world.forge.runWorkflow(head(world), [['build', 'passed']]);
  await world.settle();
  expect(world.lastSaid('PAY-7')).toContain('All checks have passed');
});
