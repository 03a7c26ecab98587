import { describe, expect, test } from 'vitest';
import { git, mergeInto, tipOf } from '../../support/fake-forges/bare-repository.ts';
import { startFakeBitbucket } from '../../support/fake-forges/bitbucket.ts';
import { startFakeGitea } from '../../support/fake-forges/gitea.ts';
import { startFakeGitHub } from '../../support/fake-forges/github.ts';
import { startFakeGitLab } from '../../support/fake-forges/gitlab.ts';
import { hostedContract, pullRequestContract } from './contract.ts';
import { bareRepository, BRANCH, DRAFT, forgeFor, onFake } from './setup.ts';

describe('local', () => {
  pullRequestContract(async () => {
    const { bare, commit, head } = bareRepository();
    const deleteBranch = () => git(bare, 'branch', '-D', BRANCH);
    return {
      repository: (await forgeFor({ kind: 'local' })).repository({ url: bare, forgeRepo: null }),
      head,
      push: commit,
      merge(_, method, options) {
        mergeInto(bare, 'main', tipOf(bare, BRANCH)!, method, 'Refunds');
        if (options?.deleteBranch) deleteBranch();
      },
      closePullRequest: deleteBranch,
    };
  });
});

describe.for([
  { name: 'GitHub', start: startFakeGitHub, suffix: '/api/v3' },
  { name: 'GitLab', start: startFakeGitLab, suffix: '/api/v4' },
  { name: 'Gitea', start: startFakeGitea, suffix: '/api/v1' },
  { name: 'Bitbucket', start: startFakeBitbucket, suffix: '/2.0' },
])('$name', ({ name, start, suffix }) => {
  const stage = () => onFake(start);
  // A server reports every kind of merge alike.
  pullRequestContract(stage, ['squash']);
  hostedContract(stage);

  test('each write happens once, though its answer is lost, and not at all the next time', async () => {
    const { repository, head, intercept, requests, pullRequests, replies } = await stage();
    intercept(async ({ method }, proceed) => {
      await proceed();
      return method === 'GET' ? undefined : 'drop';
    });
    const ensureAll = async () => {
      await repository.ensurePullRequest({ ...DRAFT, title: 'long\n'.repeat(99), body: 'One.\r\nTwo.\n' });
      await repository.ensureGateStatus(head, { state: 'success', description: 'Passed 🎉' });
      await repository.ensureReplies(1, [{ marker: 'a', thread: null, body: 'Done.' }]);
      await repository.ensureLineNotes(1, [
        { marker: 'b', commit: head, file: 'a.py', line: 1, body: 'Look.' },
      ]);
    };

    await ensureAll();
    await ensureAll();

    expect(requests.filter(({ method }) => method !== 'GET')).toHaveLength(4);
    expect([pullRequests.length, replies(1).length]).toEqual([1, 1]);
  });

  test('it opens as a draft, with the reviewers that exist', async () => {
    const { repository, pullRequests } = await stage();
    await repository.ensurePullRequest({ ...DRAFT, isDraft: true });

    const problems = await repository.ensureLabelsAndReviewers(1, {
      labels: ['bot'],
      reviewers: ['unknown', 'reviewer'],
    });

    const hasLabels = name !== 'Bitbucket';
    expect(pullRequests).toMatchObject([
      { isDraft: true, labels: hasLabels ? ['bot'] : [], reviewers: ['reviewer'] },
    ]);
    expect(problems.map((problem) => problem.split(' could')[0])).toEqual([
      ...(hasLabels ? [] : ['The label `bot`']),
      'The reviewer `unknown`',
    ]);
  });

  test('a note on a line outside the diff is left out, and a reply that its thread refuses goes below', async () => {
    const { repository, head, replies, threads } = await stage();
    await repository.ensurePullRequest(DRAFT);

    await repository.ensureLineNotes(1, [
      { marker: 'a', commit: head, file: 'a.py', line: 500, body: 'Look.' },
    ]);
    await repository.ensureReplies(1, [{ marker: 'b', thread: '500 gone.py', body: 'Because.' }]);

    expect([threads(1), replies(1)]).toEqual([[], [expect.stringContaining('Because.')]]);
  });

  test('an unchanged conversation is read again only at every fifth look', async () => {
    const { repository, requests, remark, resolve } = await stage();
    await repository.ensurePullRequest(DRAFT);
    const [{ id }] = remark(1, { comments: [{ file: 'a.py', line: 1, text: 'Here.' }] }).comments;
    const { revision } = await repository.pullRequest(1);
    await repository.conversation(1, revision);
    resolve(1, id);
    requests.length = 0;

    for (let look = 0; look < 4; look++) await repository.conversation(1, revision);
    expect(requests).toEqual([]);
    // GitHub's REST API does not say that a thread is resolved.
    expect(await repository.conversation(1, revision)).toContainEqual(
      expect.objectContaining({ text: 'Here.', isSettled: name !== 'GitHub' }),
    );
  });

  test('a pull request that someone opens just before us is found and used', async () => {
    const { repository, intercept, open, pullRequests } = await stage();
    intercept(({ method }) => {
      if (method === 'POST') open({ repository: 'acme/api', branch: BRANCH, base: 'main', title: 'Theirs' });
    });
    expect(await repository.ensurePullRequest(DRAFT)).toMatchObject({ number: 1, title: DRAFT.title });
    expect(pullRequests).toHaveLength(1);
  });

  test("a fork's branch of the same name is not ours", async () => {
    const { repository, open } = await stage();
    open({ repository: 'acme/api', branch: BRANCH, base: 'main', title: 'Theirs', fork: 'stranger' });
    expect(await repository.pullRequestsFrom(BRANCH)).toEqual([]);
  });

  test("a failed job's output is read, with the API's suffix in the URL", async () => {
    const { config, url, remote, head, setCheck } = await stage();
    const repository = (await forgeFor({ ...config, url: `${url}${suffix}/` })).repository(remote);
    setCheck(head, 'tests', 'failed', 'FAILED test_refund\nassert 1 == 2');

    const [check] = await repository.checksOn(head);
    expect(await repository.checkOutput(head, check)).toBe('FAILED test_refund\nassert 1 == 2');
  });
});
