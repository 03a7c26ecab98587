import { randomUUID } from 'node:crypto';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { git } from '../support/fake-forges/bare-repository.ts';
import { startGitea, type Gitea } from '../support/gitea.ts';
import { hostedContract, pullRequestContract } from '../unit/forges/contract.ts';
import { bareRepository, BRANCH, DRAFT, forgeFor } from '../unit/forges/setup.ts';

let gitea: Gitea;
beforeAll(async () => {
  gitea = await startGitea();
});
afterAll(() => gitea?.close());

async function stage() {
  const name = randomUUID();
  const remote = { url: await gitea.createRepository(name), forgeRepo: null };
  const forge = await forgeFor(gitea.config);
  const { bare, commit, head } = bareRepository();

  // Pushing with the adapter's credentials shows that Gitea takes them.
  const pushUrl = Object.assign(new URL(remote.url), await forge.gitCredentials(remote.url)).href;
  git(bare, 'push', pushUrl, 'main', BRANCH);
  await gitea.untilItTakesPullRequests(name);

  return {
    name,
    config: gitea.config,
    remote,
    head,
    repository: forge.repository(remote),
    push(branch: string) {
      const pushed = commit(branch);
      git(bare, 'push', pushUrl, branch);
      return pushed;
    },
    merge: gitea.merge.bind(null, name),
    closePullRequest: gitea.closePullRequest.bind(null, name),
    setStatus: gitea.setStatus.bind(null, name),
    gate: (sha: string) => gitea.gate(name, sha),
    requestChanges: gitea.requestChanges.bind(null, name),
    approve: gitea.approve.bind(null, name),
    replies: gitea.replies.bind(null, name),
    remark: gitea.remark.bind(null, name),
    say: gitea.say.bind(null, name),
    threads: gitea.threads.bind(null, name),
  };
}

pullRequestContract(stage);
hostedContract(stage);

test("with an admin's token, write access is asked for rather than inferred", async () => {
  const scene = await stage();
  const { number } = await scene.repository.ensurePullRequest(DRAFT);
  await scene.requestChanges(number, { canWrite: false, body: 'Mine.' });
  await scene.requestChanges(number, { body: 'Handle zero.' });
  const asAdmin = (await forgeFor({ ...gitea.config, token: gitea.tokens.acme })).repository(scene.remote);
  expect(await asAdmin.conversation(number)).toMatchObject([{ author: 'reviewer' }]);

  await gitea.call('acme', 'DELETE', `/repos/acme/${scene.name}/collaborators/reviewer`);
  expect(await asAdmin.conversation(number)).toEqual([]);
});

test('a token that can only read is diagnosed', async () => {
  const { remote } = await stage();
  const repository = (await forgeFor({ ...gitea.config, token: gitea.tokens.outsider })).repository(remote);
  expect(await repository.diagnose()).toContainEqual(
    expect.objectContaining({ level: 'failure', detail: 'The repository is read-only.' }),
  );
});

test('a repository whose pull requests are turned off is diagnosed', async () => {
  const { name, repository } = await stage();
  await gitea.call('acme', 'PATCH', `/repos/acme/${name}`, { has_pull_requests: false });

  expect(await repository.diagnose()).toContainEqual(
    expect.objectContaining({ level: 'failure', fix: expect.stringContaining('turn on pull requests') }),
  );
});

test('it opens as a draft, with the labels and reviewers that exist', async () => {
  const { name, repository } = await stage();
  await gitea.call('acme', 'POST', `/repos/acme/${name}/labels`, { name: 'bot', color: '#ededed' });
  const { number } = await repository.ensurePullRequest({ ...DRAFT, isDraft: true });

  const wanted = { labels: ['bot', 'unknown'], reviewers: ['unknown', 'reviewer'] };
  await repository.ensureLabelsAndReviewers(number, wanted);

  expect(await repository.ensureLabelsAndReviewers(number, wanted)).toEqual([
    expect.stringContaining('The label `unknown`'),
    expect.stringContaining('The reviewer `unknown`'),
  ]);
  expect(await gitea.call('acme', 'GET', `/repos/acme/${name}/pulls/${number}`)).toMatchObject({
    draft: true,
    labels: [{ name: 'bot' }],
    requested_reviewers: [{ login: 'reviewer' }],
  });
});

test("a reply does not submit the review that the token's owner is still writing", async () => {
  const { name, repository, remark, replies } = await stage();
  const { number } = await repository.ensurePullRequest(DRAFT);
  await remark(number, { comments: [{ file: 'file-2.txt', line: 1, text: 'Why?' }] });
  const reviews = `/repos/acme/${name}/pulls/${number}/reviews`;
  const comments = [{ path: 'file-2.txt', new_position: 2, body: 'Not sure yet.' }];
  const draft = await gitea.call('lanekeeper', 'POST', reviews, { event: 'PENDING', body: 'Hm.', comments });
  const { thread } = (await repository.conversation(number)).find(({ text }) => text === 'Why?');

  await repository.ensureReplies(number, [{ marker: 'a', thread, body: 'Because.' }]);

  expect(await replies(number)).toEqual([expect.stringContaining('Because.')]);
  expect(await gitea.call('lanekeeper', 'GET', `${reviews}/${draft.id}`)).toMatchObject({ state: 'PENDING' });
});
