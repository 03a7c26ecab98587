import { code } from '../basics/markdown.ts';
import type { Commit, Repository } from '../ports/repository.ts';
import type { StepResult } from '../run/step-result.ts';
import { keysIn } from './commit-owner.ts';
import { laneIn, type RunContext } from './context.ts';

export interface Conflict {
  head: string;
  /** The lane branch or the base. */
  other: { commit: string; name: string };
  files: string[];
}

/**
 * Sends a conflict to the writer. A conflict caused only by other tickets gets a separate `cause`, since each of them
 * lands a limited number of times.
 */
export async function conflictRejection(
  context: RunContext,
  repository: Repository,
  { head, other, files }: Conflict,
): Promise<StepResult> {
  const causes = (await repository.commits(other.commit, [head])).filter((commit) =>
    commit.files.some((file) => files.includes(file)),
  );
  const isBase = other.name === laneIn(context).base;
  let isSiblings = causes.length > 0;
  for (const commit of causes) isSiblings &&= await isOfAnotherRun(context, commit, isBase);
  return {
    kind: 'rejected',
    cause: isSiblings ? 'siblingConflict' : 'conflict',
    reason: `The ${isBase ? 'pull request' : 'work'} conflicts with ${other.name} in ${files.map(code).join(', ')}.`,
    // With an output, a second conflict in the same file is not taken for a repair that failed.
    findings: files.map((file) => ({
      source: 'merge',
      severity: 'blocking',
      file,
      text: `This file conflicts with ${other.name}.`,
      output: '',
    })),
  };
}

/** On the base it may have been squashed, and so no longer be marked as ours. */
async function isOfAnotherRun(
  { store, run }: RunContext,
  { subject, byWriter }: Commit,
  isOnBase: boolean,
): Promise<boolean> {
  for (const key of keysIn(subject, run.keys).filter((named) => !run.keys.includes(named))) {
    const other = await store.runByKey(key);
    if (other && (byWriter || (isOnBase && other.release.pullRequest !== null))) return true;
  }
  return false;
}
