import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { git, mergeInto } from '../../support/fake-forges/bare-repository.ts';
import { tempDir } from '../../support/temp-dir.ts';
import { bareRepository, BRANCH, DRAFT, forgeFor } from './setup.ts';

async function onDisk() {
  const { bare, commit, head } = bareRepository();
  const stateDir = tempDir();
  const start = async () =>
    (await forgeFor({ kind: 'local' }, { stateDir })).repository({ url: bare, forgeRepo: null });
  return { bare, commit, head, stateDir, start, repository: await start() };
}

test('a pull request is a file that a person can read, and it outlives a restart', async () => {
  const { repository, start, head, stateDir } = await onDisk();
  const body = '\n---\nstate: merged\n---\n\n# Not the title\n';
  const pull = await repository.ensurePullRequest({ ...DRAFT, body });
  await repository.ensureGateStatus(head, { state: 'success', description: 'Passed' });
  await repository.ensureReplies(1, [{ thread: null, marker: 'a', body: 'Done.\n---\n# Really' }]);

  const path = fileURLToPath(pull.url);
  expect(path).toContain(`${stateDir}/pull-requests/`);
  expect(readFileSync(path, 'utf8')).toMatch(/gate:\n {2}state: success.*Done\..*# Refunds \(PAY-1\)/s);
  expect(await (await start()).pullRequestsFrom(BRANCH)).toEqual([{ ...pull, state: 'open', head, body }]);
});

test('looking writes nothing', async () => {
  const { repository, stateDir, head } = await onDisk();
  await repository.pullRequestsFrom(BRANCH);
  await repository.diagnose();
  expect(readdirSync(stateDir)).toEqual([]);

  async function ensureAll() {
    const { url } = await repository.ensurePullRequest(DRAFT);
    await repository.ensureGateStatus(head, { state: 'success', description: 'Passed' });
    await repository.ensureReplies(1, [{ thread: null, marker: 'a', body: 'Done.' }]);
    return statSync(fileURLToPath(url), { bigint: true }).mtimeNs;
  }
  expect(await ensureAll()).toBe(await ensureAll());
});

test('a branch that is merged and deleted between two polls counts as merged', async () => {
  const { repository, bare, head } = await onDisk();
  await repository.ensurePullRequest(DRAFT);
  mergeInto(bare, 'main', head, 'squash', 'Refunds');
  git(bare, 'branch', '-D', BRANCH);

  expect(await repository.pullRequest(1)).toMatchObject({ state: 'merged', head });
});

test('tickets that publish at once get one pull request for each branch', async () => {
  const { repository, commit } = await onDisk();
  commit('team-PAY-1-api');
  const branches = [BRANCH, 'team-PAY-1-api', BRANCH];

  const pulls = await Promise.all(
    branches.map((branch) => repository.ensurePullRequest({ ...DRAFT, branch })),
  );

  expect(pulls.map(({ number }) => number)).toEqual([1, 2, 1]);
});

test('a file saved by a Windows editor still reads, and a damaged one is named', async () => {
  const { repository } = await onDisk();
  const pull = await repository.ensurePullRequest(DRAFT);
  const path = fileURLToPath(pull.url);

  writeFileSync(path, `\uFEFF${readFileSync(path, 'utf8').replaceAll('\n', '\r\n')}`);
  expect(await repository.pullRequest(1)).toEqual(pull);

  writeFileSync(path, 'notes');
  await expect(repository.pullRequest(1)).rejects.toThrow(`${path} is not a pull request`);
});
