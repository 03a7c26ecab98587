import { describe, expect, test } from 'vitest';
import { startFakeGitHub } from '../../support/fake-forges/github.ts';
import type { FakeSuite, JobResult } from '../../support/fake-forges/github-actions.ts';
import { onFake } from './setup.ts';

const TOKENS = { both: /^$/, checks: /\/actions\//, actions: /\/check-/ };
const [PASSES, FAILS]: JobResult[] = [
  ['build', 'passed'],
  ['build', 'failed', 'It broke.'],
];

async function commitSeenBy(token: keyof typeof TOKENS) {
  const github = await onFake(startFakeGitHub);
  const { head, repository } = github;
  github.intercept(({ path }) => (TOKENS[token].test(path) ? { status: 403 } : undefined));
  return {
    ...github,
    run: (jobs: JobResult[], more?: Partial<FakeSuite>) => github.runWorkflow(head, jobs, more),
    verdict: async () => {
      const states = (await repository.checksOn(head)).map(({ state }) => state);
      return (['failed', 'pending', 'passed'] as const).find((state) => states.includes(state)) ?? 'none';
    },
    output: async () =>
      repository.checkOutput(
        head,
        (await repository.checksOn(head)).find(({ state }) => state === 'failed')!,
      ),
  };
}

interface Story {
  story: string;
  act: (github: Awaited<ReturnType<typeof commitSeenBy>>) => unknown;
  is: string;
  /** The verdict for a token that cannot see it all, where that differs. */
  checks?: string;
  actions?: string;
}

const STORIES: Story[] = [
  {
    story: 'a job fails in one file and passes in another of the same display name',
    act: ({ run }) => [run([FAILS]), run([PASSES], { file: 'other.yml' })],
    is: 'failed',
  },
  {
    story: 'a job is unfinished in one workflow and passes in another',
    act: ({ run }) => [run([['build', 'pending']]), run([PASSES], { file: 'other.yml' })],
    is: 'pending',
  },
  {
    story: 'the push run fails and the pull_request run passes',
    act: ({ run }) => [run([FAILS], { event: 'push' }), run([PASSES])],
    is: 'failed',
  },
  {
    story: "one of GitHub's own scans fails and another passes",
    act: ({ run }) => [
      run([FAILS], { event: 'dynamic' }),
      run([PASSES], { event: 'dynamic', name: 'Quality' }),
    ],
    is: 'failed',
  },
  {
    story: 'a newer run passes without the job that was cancelled',
    act: ({ run }) => [run([['setup', 'cancelled']]), run([PASSES])],
    is: 'passed',
    checks: 'pending',
  },
  { story: 'a newer run fails', act: ({ run }) => [run([PASSES]), run([FAILS])], is: 'failed' },
  {
    story: 'a newer run is queued after a pass',
    act: ({ run }) => [run([PASSES]), run([], { outcome: 'queued' })],
    is: 'pending',
  },
  {
    story: 'a newer run is queued after a failure',
    act: ({ run }) => [run([FAILS]), run([], { outcome: 'queued' })],
    is: 'pending',
    checks: 'failed',
  },
  {
    story: 'the failed job passes in a new attempt',
    act: ({ run, runAgain }) => runAgain(run([FAILS, ['lint', 'passed']]), [PASSES]),
    is: 'passed',
  },
  {
    story: 'only one of two failed jobs is run again',
    act: ({ run, runAgain }) => runAgain(run([FAILS, ['lint', 'failed']]), [PASSES]),
    is: 'failed',
  },
  {
    story: 'a new attempt is queued',
    act: ({ run, runAgain }) => runAgain(run([FAILS]), [], 'queued'),
    is: 'pending',
    checks: 'failed',
  },
  {
    story: 'a job fails in a new attempt that is still running',
    act: ({ run, runAgain }) => runAgain(run([FAILS]), [FAILS, ['lint', 'pending']]),
    is: 'failed',
  },
  {
    story: 'an older run is run again after a newer one, and fails',
    act: ({ run, runAgain }) => runAgain([run([PASSES]), run([PASSES])][0], [FAILS]),
    is: 'failed',
  },
  { story: 'the first of two jobs of one name fails', act: ({ run }) => run([FAILS, PASSES]), is: 'failed' },
  {
    story: 'a workflow fails at start-up beside one that passes',
    act: ({ run }) => [run([], { file: 'broken.yml', outcome: 'startup_failure' }), run([PASSES])],
    is: 'failed',
  },
  {
    story: 'a run succeeds with every job skipped',
    act: ({ run }) => run([['build', 'skipped']], { outcome: 'success' }),
    is: 'none',
  },
  {
    story: "another app's check fails and a job of its name passes",
    act: ({ run }) => [run([FAILS], { app: 'circleci' }), run([PASSES])],
    is: 'failed',
    actions: 'passed',
  },
  {
    story: 'one app runs its check again, and another never starts',
    act: ({ run }) => [
      run([FAILS, PASSES], { app: 'circleci' }),
      run([], { app: 'idle', outcome: 'queued' }),
    ],
    is: 'passed',
    actions: 'none',
  },
  {
    story: 'a job fails and a commit status of its name passes',
    act: ({ run, setStatus, head }) => [run([FAILS]), setStatus(head, 'build', 'success')],
    is: 'failed',
  },
  {
    story: "a job with our gate's name fails",
    act: ({ run }) => run([['lanekeeper/gate', 'failed']]),
    is: 'failed',
  },
  {
    story: 'the failed run is on the second page',
    act: ({ run }) => [run([FAILS], { event: 'push' }), Array.from({ length: 101 }, () => run([PASSES]))],
    is: 'failed',
  },
];

describe.for(['both', 'checks', 'actions'] as const)('with a token that reads %s', (token) => {
  test.for(STORIES)('$story', async (story) => {
    const github = await commitSeenBy(token);
    story.act(github);
    expect(await github.verdict()).toBe({ ...story, both: story.is }[token] ?? story.is);
  });
});

test('a failed run gives the log of a job that its namesake hides, or says that it had none', async () => {
  const { run, output } = await commitSeenBy('both');
  run([FAILS, PASSES]);
  expect(await output()).toBe('It broke.');

  run([], { outcome: 'startup_failure' });
  expect(await output()).toContain('.github/workflows/ci.yml ended as startup_failure');
});

test('where GitHub lists every check run, two jobs of one name both count until they are run again', async () => {
  const { run, runAgain, intercept, verdict, repository, head } = await commitSeenBy('both');
  intercept(({ query }) => query.set('filter', 'all'));
  const suite = run([FAILS, PASSES]);
  expect((await repository.checksOn(head)).map(({ name }) => name)).toEqual(['build', 'build']);

  runAgain(suite, [PASSES, PASSES]);
  expect(await verdict()).toBe('passed');
});

test('a token that cannot read workflow runs gets a warning', async () => {
  const { repository } = await commitSeenBy('checks');
  expect((await repository.diagnose()).at(-1)).toMatchObject({
    level: 'warning',
    fix: expect.stringContaining('Actions: read'),
  });
});
