import { expect, test } from 'vitest';
import { startFakeGitHub, type FakeGitHub } from '../../support/fake-forges/github.ts';
import { BRANCH, DRAFT, onFake } from './setup.ts';

async function withPullRequest() {
  const github = await onFake(startFakeGitHub);
  github.open({ repository: 'acme/api', ...DRAFT });
  const states = async () =>
    Object.fromEntries(
      (await github.repository.checksOn(github.head)).map(({ name, state }) => [name, state]),
    );
  return { ...github, states };
}

const forbid = (github: Pick<FakeGitHub, 'intercept'>, paths: RegExp) =>
  github.intercept(({ path }) =>
    paths.test(path)
      ? { status: 403, body: { message: 'Resource not accessible by personal access token' } }
      : undefined,
  );

const inline = (text: string) => [{ file: 'a.py', line: 1, text }];

test.for([
  { token: 'a classic token', forbidden: /^$/ },
  { token: 'a token with few permissions', forbidden: /check-runs|permission$/ },
])('with $token, an unchanged pull request costs only 304s', async ({ forbidden }) => {
  const github = await withPullRequest();
  const { forge, remote, head, requests } = github;
  forbid(github, forbidden);
  github.setCheck(head, 'tests', 'passed');
  github.requestChanges(1, { comments: inline('Here.') });
  async function poll() {
    const repository = forge.repository(remote);
    await repository.ensurePullRequest(DRAFT);
    await repository.ensureGateStatus(head, { state: 'success', description: 'Passed' });
    await repository.ensureReplies(1, [{ marker: 'a', thread: null, body: 'Done.' }]);
    return Promise.all([
      repository.pullRequestsFrom(BRANCH),
      repository.pullRequest(1),
      repository.checksOn(head),
      repository.conversation(1),
    ]);
  }
  await poll();
  const before = await poll();

  requests.length = 0;
  expect(await poll()).toEqual(before);
  expect(new Set(requests.map(({ status }) => status))).toEqual(new Set([304]));

  github.setCheck(head, 'tests', 'failed');
  expect(await github.states()).toEqual({ tests: 'failed' });
});

test('the review after a full page of them is not hidden by the cache', async () => {
  const { repository, remark, requestChanges } = await withPullRequest();
  for (let count = 0; count < 100; count++) remark(1, { by: 'chatty' });
  await repository.conversation(1);
  requestChanges(1, { body: 'No.' });
  expect(await repository.conversation(1)).toHaveLength(101);
});

test('a failed job is not hidden by a skipped summary or a passing status, and a re-run replaces it', async () => {
  const { head, setCheck, setStatus, states, repository } = await withPullRequest();
  setCheck(head, 'tests', 'failed');
  setCheck(head, 'summary', 'skipped');
  expect(await states()).toEqual({ tests: 'failed', summary: 'skipped' });

  setCheck(head, 'tests', 'pending');
  expect(await states()).toEqual({ tests: 'pending', summary: 'skipped' });

  setStatus(head, 'tests', 'success');
  expect(await repository.checksOn(head)).toContainEqual(
    expect.objectContaining({ name: 'tests', state: 'pending' }),
  );
});

test('without the Checks permission, Actions jobs and their logs are read', async () => {
  const github = await withPullRequest();
  forbid(github, /check-runs/);
  github.setCheck(github.head, 'tests', 'failed', 'assert 1 == 2');

  const checks = await github.repository.checksOn(github.head);
  expect(checks).toMatchObject([{ name: 'tests', state: 'failed' }]);
  expect(await github.repository.checkOutput(github.head, checks[0])).toBe('assert 1 == 2');
  expect((await github.repository.diagnose()).at(-1)).toMatchObject({ level: 'warning' });
});

test('a pull request that opens between our look and our request is found, and used', async () => {
  const { repository, ...fake } = await onFake(startFakeGitHub);
  const stop = fake.intercept(async ({ method }) => {
    if (method !== 'POST') return;
    fake.open({ repository: 'acme/api', ...DRAFT });
    stop();
  });

  expect(await repository.ensurePullRequest(DRAFT)).toMatchObject({ number: 1, state: 'open' });
  expect(fake.requests).toContainEqual(expect.objectContaining({ method: 'POST', status: 422 }));
  expect(fake.pullRequests).toHaveLength(1);
});

test('checks that cannot be read are never green', async () => {
  const github = await withPullRequest();
  forbid(github, /check-|actions/);
  github.setStatus(github.head, 'deploy', 'success');

  expect(Object.values(await github.states())).toEqual(['passed', 'pending']);
  expect((await github.repository.diagnose()).at(-1)).toMatchObject({ level: 'failure' });
});

test('a rate limit on check runs is not taken for a missing permission', async () => {
  const { intercept, states } = await withPullRequest();
  intercept(({ path }) =>
    path.endsWith('check-runs') ? { status: 403, headers: { 'retry-after': '60' } } : undefined,
  );
  await expect(states()).rejects.toMatchObject({ kind: 'transient' });
});

test.for([
  { source: 'the permission endpoint', forbidden: /^$/ },
  { source: 'author association', forbidden: /permission$/ },
])("by $source, a thread holds writers' words and no one else's", async ({ forbidden }) => {
  const github = await withPullRequest();
  forbid(github, forbidden);
  const [{ id }] = github.requestChanges(1, { by: 'ana', comments: inline('Said in the review.') }).comments;
  github.remark(1, { by: 'outsider', canWrite: false, comments: inline('An outsider.') }, id);
  github.remark(1, { by: 'helper[bot]', comments: inline('A bot that may write.') }, id);
  github.remark(1, { by: 'ben', comments: inline('A colleague agrees.') }, id);

  const remarks = await github.repository.conversation(1);

  expect(remarks.filter(({ thread }) => thread === String(id)).map(({ text }) => text)).toEqual([
    'Said in the review.',
    'A colleague agrees.',
  ]);
});

test('a member who may only read is an outsider', async () => {
  const { intercept, requestChanges, repository } = await withPullRequest();
  intercept(({ path }) =>
    path.endsWith('permission') ? { status: 200, body: { permission: 'read' } } : undefined,
  );
  requestChanges(1, { body: 'No.' });
  expect(await repository.conversation(1)).toEqual([]);
});

test("a dismissed request no longer stands, and someone else's approval clears nothing", async () => {
  const { requestChanges, approve, repository } = await withPullRequest();
  requestChanges(1, { by: 'ana' }).dismissed = true;
  requestChanges(1, { by: 'ben' });
  approve(1, 'ana');
  expect((await repository.conversation(1)).filter(({ requestsChanges }) => requestsChanges)).toMatchObject([
    { author: 'ben' },
  ]);
});
