import type { PullRequest } from '../ports/forge.ts';
import type { Commit, Repository } from '../ports/repository.ts';
import type { Run } from '../run/run.ts';
import type { StepResult } from '../run/step-result.ts';
import { laneIn, workIn, type RunContext } from './context.ts';
import { isCleanMerge } from './merge-edits.ts';

/** The other unfinished runs whose work goes to that branch of this run's repository. */
export async function othersOn(context: RunContext, laneBranch: string): Promise<Run[]> {
  const { run, store, config } = context;
  return (await store.runsOn(laneBranch)).filter(
    ({ id, planning }) => id !== run.id && config.lanes[planning.lane ?? '']?.repo === laneIn(context).repo,
  );
}

/** The runs that have landed on this run's lane branch for the same pull request, itself included, in order of landing. */
export async function siblingsOf(context: RunContext): Promise<Run[]> {
  const { run } = context;
  const others = (await othersOn(context, workIn(run).laneBranch)).filter(
    ({ release: { pullRequest } }) =>
      pullRequest === null ||
      run.release.pullRequest === null ||
      pullRequest.number === run.release.pullRequest.number,
  );
  return [...others, run]
    .filter(({ release }) => release.landing !== null)
    .toSorted((a, b) => (a.release.landing?.at ?? 0) - (b.release.landing?.at ?? 0));
}

/** Commits on the pull request that no verdict or override covers. A merge that git would make by itself does not count. */
export async function unclearedCommits(
  repository: Repository,
  siblings: Run[],
  head: string,
  base: string,
): Promise<Commit[]> {
  const cleared = new Set<string>();
  for (const { landing } of siblings.map(({ release }) => release)) {
    // A review passes commits together. Without the last of them, the rest may be a draft that it rejected.
    if (landing && (await repository.contains(head, landing.commit)))
      for (const id of landing.cleared) cleared.add(id);
  }
  const uncleared: Commit[] = [];
  for (const commit of await repository.commits(head, [base])) {
    if (!cleared.has(commit.id) && !(await isCleanMerge(repository, commit))) uncleared.push(commit);
  }
  return uncleared;
}

/** Only a person can restart a stopped run, so a closure that has been reported once does not stop it again. */
export function closureStop(run: Run, pullRequest: PullRequest | null): StepResult<'history'> | null {
  if (pullRequest?.state !== 'closed' || run.history.closureReported === pullRequest.number) return null;
  return {
    kind: 'blocked',
    reason: `${pullRequest.url} was closed without being merged. No other pull request opens until a person asks for one.`,
    changes: { history: { closureReported: pullRequest.number } },
  };
}
