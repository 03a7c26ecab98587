import { Blocked } from '../basics/errors.ts';
import { code, excerpt } from '../basics/markdown.ts';
import type { Commit, Repository } from '../ports/repository.ts';
import { redactedDiffOf, redactMessage } from '../redaction/redact-outside.ts';
import type { Work } from '../run/parts/build.ts';
import { changed } from '../run/run.ts';
import type { StepChanges } from '../run/step-changes.ts';
import { movedTo, replayed, type Tips } from './branches.ts';
import { carriedVerdicts } from './carried-verdicts.ts';
import { ownerOf } from './commit-owner.ts';
import { forgeIn, laneIn, type RunContext } from './context.ts';
import { diffOfWork, ticketKeys } from './own-diff.ts';
import { droppedFromBase } from './rewritten-base.ts';

const PATCH_CHARACTERS = 12_000;

type Transplanted = StepChanges<'build' | 'release' | 'carried'> & { build: { work: Work } };

/** What the work was built on that has since disappeared. */
interface Loss {
  /** The lane branch has been squashed into the base, rewritten or deleted. */
  lane: boolean;
  /** Commits that a force-push has taken off the base. */
  dropped: Commit[];
}

/** Null while the work can land as it is. */
async function lossBeneath(
  context: RunContext,
  repository: Repository,
  { head, laneTip, laneBranch }: Work,
  tips: Pick<Tips, 'base' | 'lane'>,
): Promise<Loss | null> {
  const lane =
    laneTip !== null &&
    (await repository.contains(head, laneTip)) &&
    !(tips.lane !== null && (await repository.contains(tips.lane, laneTip))) &&
    !(await repository.contains(tips.base, laneTip));
  const dropped = await droppedFromBase(context, repository, { tip: head, base: tips.base, laneBranch });
  return lane || dropped.length > 0 ? { lane, dropped } : null;
}

/** Recreates the ticket's commits on the current lane branch or base, if what they were built on is gone. */
export async function transplant(
  context: RunContext,
  repository: Repository,
  work: Work,
  tips: Tips,
): Promise<Transplanted> {
  const loss = await lossBeneath(context, repository, work, tips);
  if (loss === null) return { build: { work } };
  const start = tips.lane ?? tips.base;
  const commits = await commitsToKeep(context, repository, work, tips, loss);
  const head = await replayed(repository, commits, start);
  // A pushed branch is never rewritten, so the new commits go on under another name.
  const branch = tips.work === null ? work.branch : `lanekeeper/${context.run.key}-${start.slice(0, 7)}`;
  const begun = { ...work, branch, cutFrom: start, pushed: null, merging: null, adopted: [] };
  const build = { work: await movedTo(repository, begun, head ?? start, tips) };
  const moved = { build, ...(loss.lane && { release: { landing: null, pullRequest: null } }) };
  if (head !== null)
    return {
      ...moved,
      carried: await carriedVerdicts(context, repository, work, changed(context.run, moved)),
    };

  const { base } = laneIn(context);
  const why =
    loss.dropped.length > 0 ? `${base} was force-pushed` : `${work.laneBranch} was merged or deleted`;
  const theirs = commits.find(({ byWriter }) => !byWriter);
  if (theirs) {
    throw new Blocked(
      `${why}, and this ticket's work conflicts with what is there now. It holds a person's commit, ${theirs.id.slice(0, 8)} ${code(redactMessage(theirs.subject, context.redact, []))}, so it is not written again. Put the work on top of ${tips.lane === null ? base : work.laneBranch} by hand, and force-push that to ${work.branch}.`,
    );
  }
  const earlier = (await diffOfWork(context, repository, work))?.changes ?? [];
  const finding = {
    source: 'merge',
    severity: 'blocking',
    text: `${why}, and the change that was written before no longer applies.`,
    remedy: 'Write it again on the code as it is now. Its diff follows.',
    output: excerpt(redactedDiffOf(earlier, context.redact), PATCH_CHARACTERS),
  } as const;
  const findings = [...context.run.build.findings, finding];
  return { ...moved, build: { ...build, needsWriter: true, findings, lastRejection: null } };
}

/** The unlanded ones, and those that landed on a lane branch which went without reaching the base. */
async function commitsToKeep(
  context: RunContext,
  repository: Repository,
  work: Work,
  tips: Tips,
  loss: Loss,
): Promise<Commit[]> {
  const { run } = context;
  const isOurs = async (commit: Commit): Promise<boolean> =>
    (await ownerOf(commit, ticketKeys(context))) === 'this ticket';
  const hasArrived = async (): Promise<boolean> => {
    if (
      run.release.pullRequest &&
      (await forgeIn(context, repository).pullRequest(run.release.pullRequest.number)).state === 'merged'
    )
      return true;
    // A person who rebased or reset the lane branch has chosen which of them it holds.
    for (const commit of tips.lane === null ? [] : await repository.commits(tips.lane, [tips.base]))
      if (await isOurs(commit)) return true;
    return false;
  };
  const landedInVain = loss.lane && !(await hasArrived());

  const gone = [tips.base, ...(tips.lane === null ? [] : [tips.lane]), ...loss.dropped.map(({ id }) => id)];
  const unlanded = await repository.commits(work.head, [...gone, work.laneTip ?? tips.base]);
  const kept: Commit[] = [];
  for (const commit of await repository.commits(work.head, gone)) {
    const isKept =
      unlanded.some(({ id }) => id === commit.id) ||
      (landedInVain && (run.release.landing?.cleared.includes(commit.id) || (await isOurs(commit))));
    if (isKept && commit.parents.length === 1) kept.push(commit);
  }
  return kept;
}
