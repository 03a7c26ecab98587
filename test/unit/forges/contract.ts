import { expect, test } from 'vitest';
import type { ForgeRepository, Remote } from '../../../src/ports/forge.ts';
import type { MergeMethod } from '../../support/fake-forges/bare-repository.ts';
import type { RequestedChanges } from '../../support/fake-forges/model.ts';
import { BRANCH, DRAFT, forgeFor } from './setup.ts';

/** A repository in which `BRANCH` is one commit ahead of `main`, and the people around it. Any act may be async. */
export interface Scene {
  repository: ForgeRepository;
  head: string;
  push(branch: string): string | Promise<string>;
  merge(number: number, method: MergeMethod, options?: { deleteBranch: boolean }): unknown;
  closePullRequest(number: number): unknown;
}

export interface HostedScene extends Scene {
  config: object;
  remote: Remote;
  setStatus(commit: string, context: string, state: string, description?: string): unknown;
  gate(commit: string): unknown;
  requestChanges(number: number, what: RequestedChanges): unknown;
  approve(number: number): unknown;
  replies(number: number): unknown;
}

/** What every forge must do. */
export function pullRequestContract(
  stage: () => Promise<Scene>,
  methods: MergeMethod[] = ['merge', 'squash', 'rebase'],
) {
  test('a branch has one pull request, which is kept up to date and follows its pushes', async () => {
    const scene = await stage();
    const { repository, head } = scene;
    expect(await repository.pullRequestsFrom(BRANCH)).toEqual([]);

    const opened = await repository.ensurePullRequest(DRAFT);
    expect(opened).toMatchObject({ state: 'open', head, title: DRAFT.title, body: DRAFT.body });
    expect(await repository.ensurePullRequest(DRAFT)).toEqual(opened);

    const text = { title: 'Refunds & "credits" (PAY-1, PAY-2)', body: '## Größe ✓\n\n`a < b`' };
    await repository.ensurePullRequest({ ...DRAFT, ...text });
    const pushed = await scene.push(BRANCH);
    expect(await repository.pullRequestsFrom(BRANCH)).toEqual([{ ...opened, ...text, head: pushed }]);
    expect(await repository.pullRequestsFrom('team/PAY-1')).toEqual([]);
  });

  test.for(methods)('a %s is seen, with the branch deleted', async (method) => {
    const scene = await stage();
    const { number } = await scene.repository.ensurePullRequest(DRAFT);

    await scene.merge(number, method, { deleteBranch: true });

    const merged = { number, state: 'merged', head: scene.head };
    expect(await scene.repository.pullRequestsFrom(BRANCH)).toMatchObject([merged]);
    expect(await scene.repository.pullRequest(number)).toMatchObject(merged);
  });

  test('a merged pull request keeps its head when its branch is used again', async () => {
    const scene = await stage();
    const { repository, head } = scene;
    const first = await repository.ensurePullRequest(DRAFT);
    await scene.merge(first.number, 'squash');
    await repository.pullRequest(first.number);

    const pushed = await scene.push(BRANCH);
    const second = await repository.ensurePullRequest(DRAFT);

    expect(await repository.pullRequestsFrom(BRANCH)).toMatchObject([
      { number: second.number, state: 'open', head: pushed },
      { number: first.number, state: 'merged', head },
    ]);
  });

  test('closed unmerged is not merged', async () => {
    const scene = await stage();
    const { number } = await scene.repository.ensurePullRequest(DRAFT);
    await scene.closePullRequest(number);
    expect(await scene.repository.pullRequest(number)).toMatchObject({ state: 'closed', head: scene.head });
  });

  test('a sound set-up has no failure, and what does not exist is a permanent fault', async () => {
    const { repository } = await stage();
    const levels = (await repository.diagnose()).map(({ level }) => level);
    expect(levels).toContain('pass');
    expect(levels).not.toContain('failure');

    const fault = { service: 'forge', kind: 'permanent' };
    await expect(repository.pullRequest(99)).rejects.toMatchObject(fault);
    await expect(repository.ensurePullRequest({ ...DRAFT, branch: 'missing' })).rejects.toMatchObject(fault);
  });
}

/** What every forge with a server must do as well. */
export function hostedContract(stage: () => Promise<HostedScene>) {
  test('checks are the latest of each name on that commit, without our gate', async () => {
    const scene = await stage();
    const { repository, head } = scene;
    const states = async (commit: string) =>
      Object.fromEntries((await repository.checksOn(commit)).map(({ name, state }) => [name, state]));
    await repository.ensureGateStatus(head, { state: 'success', description: 'Passed' });
    expect(await states(head)).toEqual({});

    await scene.setStatus(head, 'lint', 'failure');
    await scene.setStatus(head, 'lint', 'success');
    await scene.setStatus(head, 'deploy', 'pending');
    await scene.setStatus(head, 'tests', 'failure', '2 tests failed');

    expect(await states(head)).toEqual({ lint: 'passed', deploy: 'pending', tests: 'failed' });
    const failed = (await repository.checksOn(head)).find(({ state }) => state === 'failed')!;
    expect(await repository.checkOutput(head, failed)).toBe('2 tests failed');
    expect(await states(await scene.push(BRANCH))).toEqual({});
  });

  test('a failure is found among more checks than fit on a page', async () => {
    const scene = await stage();
    for (let job = 0; job < 105; job++) {
      await scene.setStatus(scene.head, `job ${job}`, job % 104 === 0 ? 'failure' : 'success');
    }
    const checks = await scene.repository.checksOn(scene.head);
    expect(checks).toHaveLength(105);
    expect(checks.filter(({ state }) => state === 'failed')).toHaveLength(2);
  });

  test('the gate goes through every state, whatever its description', async () => {
    const scene = await stage();
    for (const [step, state] of (
      ['pending', 'pending', 'failure', 'success', 'pending'] as const
    ).entries()) {
      await scene.repository.ensureGateStatus(scene.head, {
        state,
        description: `${step} 🚦\n${'long '.repeat(99)}`,
      });
      expect(await scene.gate(scene.head)).toBe(state);
    }
  });

  test("a writer's request stands until they approve, and an outsider's never does", async () => {
    const scene = await stage();
    const { repository } = scene;
    const { number } = await repository.ensurePullRequest(DRAFT);
    const at = { file: 'file-2.txt', line: 3 };
    const outsider = {
      by: 'outsider',
      canWrite: false,
      body: 'Mine.',
      comments: [{ ...at, text: 'Mine too.' }],
    };
    await scene.requestChanges(number, outsider);
    expect(await repository.changeRequests(number)).toEqual([]);

    const asked = { body: 'Handle zero.', comments: [{ ...at, text: 'Here.' }] };
    await scene.requestChanges(number, { by: 'reviewer', ...asked });
    const requests = await repository.changeRequests(number);
    expect(requests).toEqual([{ id: expect.any(String), author: 'reviewer', ...asked }]);

    await repository.ensureReply(number, { marker: requests[0].id, body: 'Done.' });
    expect(await repository.changeRequests(number)).toEqual(requests);

    await scene.requestChanges(number, { by: 'reviewer', body: 'And negatives.' });
    const again = (await repository.changeRequests(number)).at(-1);
    expect(again).toMatchObject({ body: 'And negatives.', comments: [] });
    expect(again?.id).not.toBe(requests[0].id);

    await scene.approve(number);
    expect(await repository.changeRequests(number)).toEqual([]);
  });

  test('a request is found among more reviews than fit on a page', async () => {
    const scene = await stage();
    const { number } = await scene.repository.ensurePullRequest(DRAFT);
    for (let count = 0; count < 101; count++) {
      await scene.requestChanges(number, { by: 'outsider', canWrite: false, body: 'Noise.' });
    }
    await scene.requestChanges(number, { by: 'reviewer', body: 'The last word.' });
    expect(await scene.repository.changeRequests(number)).toMatchObject([{ body: 'The last word.' }]);
  });

  test('a reply is posted once for each marker', async () => {
    const scene = await stage();
    const { number } = await scene.repository.ensurePullRequest(DRAFT);
    for (const marker of ['round 1)', 'round 1)', 'round 11)']) {
      await scene.repository.ensureReply(number, { marker, body: `After ${marker}` });
    }
    expect(await scene.replies(number)).toEqual([
      expect.stringContaining('After round 1)'),
      expect.stringContaining('After round 11)'),
    ]);
  });

  test('a wrong token is an authentication fault that does not repeat it', async () => {
    const { config, remote } = await stage();
    const repository = (await forgeFor({ ...config, token: 'not-the-token' })).repository(remote);

    const fault = await repository.pullRequestsFrom(BRANCH).catch((error) => error);
    expect(fault).toMatchObject({ service: 'forge', kind: 'auth' });
    expect(fault.message).not.toContain('not-the-token');
    expect(await repository.diagnose()).toMatchObject([
      { level: 'failure', detail: expect.stringContaining('401') },
    ]);
  });
}
