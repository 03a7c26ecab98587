import { expect, test } from 'vitest';
import { startFakeBitbucket } from '../../support/fake-forges/bitbucket.ts';
import { startFakeGitea } from '../../support/fake-forges/gitea.ts';
import { startFakeGitLab } from '../../support/fake-forges/gitlab.ts';
import { timeOf } from '../../support/fake-forges/model.ts';
import { ok } from '../../support/fake-forges/server.ts';
import { BRANCH, DRAFT, forgeFor, onFake } from './setup.ts';

test("GitLab: a ticket's text is never run as a quick action", async () => {
  const { repository, pullRequests } = await onFake(startFakeGitLab);
  const body = '/close\n/usr/bin/env stays\n/merge now';
  await repository.ensurePullRequest({ ...DRAFT, body });
  await repository.ensureReplies(1, [{ marker: 'a', thread: null, body }]);
  expect(pullRequests).toMatchObject([{ state: 'open', body: '\\/close\n/usr/bin/env stays\n\\/merge now' }]);
});

test('GitLab: a merge request that a person marked as a draft stays one', async () => {
  const { repository, open } = await onFake(startFakeGitLab);
  open({ repository: 'acme/api', ...DRAFT, title: 'Draft: Old' });
  expect(await repository.ensurePullRequest(DRAFT)).toMatchObject({ title: `Draft: ${DRAFT.title}` });
});

test('GitLab: optional jobs hold nothing up, and required ones do', async () => {
  const { repository, intercept, head } = await onFake(startFakeGitLab);
  const jobs = ['failed', 'canceled', 'manual'].flatMap((status) =>
    [true, false].map((allow_failure) => ({ name: `${status} ${allow_failure}`, status, allow_failure })),
  );
  intercept(({ path }) => (path.endsWith('/statuses') ? ok(jobs) : undefined));
  const states = (await repository.checksOn(head)).map(({ state }) => state);
  expect(states).toEqual(['skipped', 'failed', 'skipped', 'pending', 'skipped', 'pending']);
});

const pipeline = (id: number, source: string, status: string) => ({ id, source, status, ref: BRANCH });
const job = (pipeline_id: number, status: string, name = 'build') => ({
  name,
  status,
  pipeline_id,
  ref: BRANCH,
});

test.for([
  {
    story: 'a job fails in the branch pipeline and passes in the merge request pipeline',
    pipelines: [pipeline(1, 'push', 'failed'), pipeline(2, 'merge_request_event', 'success')],
    jobs: [job(1, 'failed'), job(2, 'success')],
    states: ['failed', 'passed'],
  },
  {
    story: 'a newer pipeline of the same source replaces the jobs that it runs',
    pipelines: [pipeline(1, 'web', 'failed'), pipeline(2, 'web', 'success')],
    jobs: [job(1, 'failed'), job(1, 'running', 'jenkins'), job(2, 'success')],
    states: ['passed', 'pending'],
  },
  {
    story: 'a failure stands when pipelines may not be read',
    pipelines: null,
    jobs: [job(1, 'failed'), job(2, 'success')],
    states: ['failed', 'passed'],
  },
  {
    story: 'pipelines without jobs count',
    pipelines: [pipeline(1, 'push', 'failed'), pipeline(2, 'web', 'created'), pipeline(3, 'api', 'success')],
    jobs: [job(3, 'success')],
    states: ['passed', 'failed', 'pending'],
  },
  {
    story: 'a pipeline that waits only for our gate holds nothing up',
    pipelines: [pipeline(1, 'push', 'running')],
    jobs: [job(1, 'success'), job(1, 'pending', 'lanekeeper/gate')],
    states: ['passed'],
  },
])('GitLab: $story', async ({ pipelines, jobs, states }) => {
  const { repository, intercept, head } = await onFake(startFakeGitLab);
  intercept(({ path }) => {
    if (path.endsWith('/statuses')) return ok(jobs.map((one, id) => ({ ...one, id })));
    return pipelines ? ok(pipelines) : { status: 403 };
  });
  expect((await repository.checksOn(head)).map(({ state }) => state)).toEqual(states);
});

test("Gitea: a failed workflow is not hidden by another file's status of the same name", async () => {
  const { repository, intercept, head, setStatus } = await onFake(startFakeGitea);
  const run = (id: number, file: string, conclusion: string) => {
    return { id, path: `${file}@refs/pull/1/head`, event: 'pull_request', status: 'completed', conclusion };
  };
  const workflow_runs = [run(1, 'a.yml', 'failure'), run(2, 'b.yml', 'success')];
  intercept(({ path }) => (path.endsWith('/actions/runs') ? ok({ workflow_runs }) : undefined));
  setStatus(head, 'CI / build (pull_request)', 'success');
  expect(await repository.checksOn(head)).toMatchObject([
    { state: 'passed' },
    { name: 'a.yml', state: 'failed' },
  ]);

  workflow_runs.push(run(3, 'a.yml', 'success'));
  expect(await repository.checksOn(head)).toMatchObject([{ state: 'passed' }]);
});

test("Bitbucket: a failure is hidden neither by another branch's build nor by our gate's name", async () => {
  const { repository, intercept, head } = await onFake(startFakeBitbucket);
  const values = [
    { key: 'build', refname: 'other', state: 'SUCCESSFUL', updated_on: timeOf(2) },
    { key: 'build', refname: BRANCH, state: 'FAILED', description: 'It broke.', updated_on: timeOf(1) },
    { key: 'theirs', name: 'lanekeeper/gate', state: 'FAILED', updated_on: timeOf(3) },
  ];
  intercept(() => ok({ values }));
  const checks = await repository.checksOn(head);
  expect(checks.map(({ state }) => state)).toEqual(['passed', 'failed', 'failed']);
  expect(await repository.checkOutput(head, checks[1])).toBe('It broke.');
});

test('Gitea: a long history of pull requests is read once', async () => {
  const { forge, remote, open, requests, closePullRequest } = await onFake(startFakeGitea);
  open({ repository: 'acme/api', ...DRAFT });
  for (let count = 0; count < 160; count++) open({ repository: 'acme/api', ...DRAFT, branch: 'main' });
  expect(await forge.repository(remote).pullRequestsFrom(BRANCH)).toMatchObject([
    { number: 1, state: 'open' },
  ]);

  closePullRequest(1);
  requests.length = 0;
  expect(await forge.repository(remote).pullRequestsFrom(BRANCH)).toMatchObject([
    { number: 1, state: 'closed' },
  ]);
  expect(requests.filter(({ path }) => path.endsWith('/pulls'))).toHaveLength(1);
});

test("Bitbucket: with a person's API token, an update keeps the reviewers", async () => {
  const { config, remote, open, requestChanges, intercept } = await onFake(startFakeBitbucket);
  const repository = (await forgeFor({ ...config, email: 'dev@example.com' })).repository(remote);
  open({ repository: 'acme/api', ...DRAFT, title: 'Old' });
  requestChanges(1, { by: 'ana' });
  const updates: unknown[] = [];
  intercept(({ method, body, headers }) => {
    if (method === 'PUT') updates.push([headers.authorization, body.reviewers]);
  });

  await repository.ensurePullRequest(DRAFT);

  expect(updates).toEqual([[expect.stringMatching(/^Basic /), [{ uuid: '{ana}' }]]]);
});

test('Bitbucket: when permissions cannot be read, only listed reviewers count', async () => {
  const { repository, open, requestChanges, intercept } = await onFake(startFakeBitbucket);
  intercept(({ path }) => (path.includes('/permissions/') ? { status: 403 } : undefined));
  open({ repository: 'acme/api', ...DRAFT });
  requestChanges(1, { by: 'outsider', canWrite: false });
  requestChanges(1, { by: 'ana' });

  expect(await repository.conversation(1)).toMatchObject([{ author: 'ana' }]);
  expect((await repository.diagnose()).at(-1)).toMatchObject({ level: 'warning' });
});
