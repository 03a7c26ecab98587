import { Blocked } from '../basics/errors.ts';
import {
  branchNames,
  currentTips,
  isRewritten,
  mergeInto,
  movedTo,
  replayed,
  type BranchNames,
  type Tips,
} from '../branches/branches.ts';
import { ownerOf } from '../branches/commit-owner.ts';
import { laneIn, repositoryIn, workIn, worktreeOf } from '../branches/context.ts';
import { diffOfWork, ticketKeys } from '../branches/own-diff.ts';
import { siblingsOf, unclearedCommits } from '../branches/pull-requests.ts';
import { requireSoundLane } from '../branches/rewritten-base.ts';
import type { TicketDiff } from '../branches/ticket-diff.ts';
import { transplant } from '../branches/transplant.ts';
import type { Commit, Repository } from '../ports/repository.ts';
import type { Work } from '../run/parts/build.ts';
import { afterChanges } from '../run/step-changes.ts';
import type { Context, Step } from './support/context.ts';
import { saveUnsaved } from './support/unsaved-work.ts';

/** Cuts the ticket's branch, or brings it up to date with what people and other tickets have pushed. */
export const sync: Step<'build' | 'release' | 'carried'> = {
  async run(context) {
    const { run } = context;
    if (run.release.pullRequest?.mergeSeen) return { kind: 'passed', exit: 'merged' };
    const repository = await repositoryIn(context);
    const names = branchNames(context);
    const tips = await currentTips(context, repository, names);
    await saveUnsaved(context, repository, worktreeOf(repository, run));
    await requireSoundLane(context, repository, names.laneBranch, tips);

    const start = tips.lane ?? tips.base;
    const fresh = {
      ...names,
      baseTip: tips.base,
      laneTip: tips.lane,
      cutFrom: start,
      merging: null,
      resolved: [],
      adopted: [],
      withheld: false,
    };
    const head = await joinedTip(context, repository, names, tips);
    const joined = { ...(run.build.work ?? fresh), head: head ?? start, pushed: tips.work, withheld: false };
    const moved = await transplant(context, repository, joined, tips);

    const current = { ...context, run: afterChanges(run, moved) };
    const work = await withOrigins(
      current,
      repository,
      await caughtUp(current, repository, moved.build.work, tips),
      tips,
    );
    await repository.setTip(work.branch, work.head);
    return { kind: 'passed', changes: { ...moved, build: { ...moved.build, work } } };
  },
};

/** Our copy of the branch and the remote's, as one. Null when there is neither. */
async function joinedTip(
  context: Context,
  repository: Repository,
  { branch }: BranchNames,
  tips: Tips,
): Promise<string | null> {
  const { config, run } = context;
  const ours = await ownTip(context, repository, branch, tips);
  const theirs = tips.work;
  if (ours === null || theirs === null || ours === theirs) return ours ?? theirs;

  const common = await repository.mergeBase(ours, theirs);
  const relation = common === theirs ? 'ahead' : common === ours ? 'behind' : 'diverged';
  if (config.branchPolicy[relation] === 'escalate') {
    const words = { ahead: 'is ahead of', behind: 'is behind', diverged: 'has diverged from' };
    throw new Blocked(
      `Our copy of ${branch} ${words[relation]} the remote's, and branchPolicy.${relation} says to stop.`,
    );
  }
  // People never had the withheld commits, only a patch of them, so what they pushed takes their place.
  if (relation === 'diverged' && run.build.work?.withheld) return theirs;
  if (await isRewritten(repository, run.build.work, theirs)) {
    const { pushed, baseTip, laneTip } = workIn(run);
    const elsewhere = [theirs, baseTip, pushed ?? baseTip, laneTip ?? baseTip];
    const unpushed = (await repository.commits(ours, elsewhere)).filter(
      ({ parents }) => parents.length === 1,
    );
    // Only the writer's commits can be unpushed, and on a conflict the person wins.
    return (await replayed(repository, unpushed, theirs)) ?? theirs;
  }
  const merged = await mergeInto(context, repository, ours, { commit: theirs, name: branch });
  if ('commit' in merged) return merged.commit;
  throw new Blocked(
    `What was pushed to ${branch} conflicts with our unpushed work in ${merged.conflicts.join(', ')}.`,
  );
}

/**
 * A kill can leave our copy on a base that the run never recorded, and that a force-push has since dropped. So if our
 * copy has somebody else's commit, which neither the run nor the remote has, the run's recorded head is used instead.
 */
async function ownTip(
  context: Context,
  repository: Repository,
  branch: string,
  tips: Tips,
): Promise<string | null> {
  const tip = await repository.tip(branch);
  const noted = context.run.build.work?.head ?? null;
  if (tip === null || tip === noted || (noted !== null && !(await repository.has(noted)))) return tip;
  const known = [noted, tips.base, tips.lane, tips.work].filter((id) => id !== null);
  for (const commit of await repository.commits(tip, known))
    if ((await ownerOf(commit, ticketKeys(context))) !== 'this ticket') return noted;
  return tip;
}

/** A conflict with the lane branch is left for the landing to report. One with `merging` is left for the writer. */
async function caughtUp(context: Context, repository: Repository, work: Work, tips: Tips): Promise<Work> {
  let { head } = work;
  let merging = await stillToMerge(repository, work, tips);
  if (tips.lane !== null) {
    const merged = await mergeInto(context, repository, head, { commit: tips.lane, name: work.laneBranch });
    if ('commit' in merged) head = merged.commit;
  }
  if (merging !== null) {
    const merged = await mergeInto(context, repository, head, {
      commit: merging,
      name: laneIn(context).base,
    });
    if ('commit' in merged) [head, merging] = [merged.commit, null];
  }
  return movedTo(repository, { ...work, merging }, head, tips);
}

/**
 * Merge the lane branch's current tip, or its newest landing would conflict next. A commit that was dropped is left
 * out.
 */
async function stillToMerge(repository: Repository, { merging }: Work, tips: Tips): Promise<string | null> {
  if (merging === null || (await repository.contains(tips.base, merging))) return merging;
  return tips.lane !== null && (await repository.contains(tips.lane, merging)) ? tips.lane : null;
}

/** Works out where the ticket's work begins, and which of people's commits on the pull request its review must cover. */
async function withOrigins(context: Context, repository: Repository, known: Work, tips: Tips): Promise<Work> {
  const work = { ...known, adopted: await adoptable(context, repository, tips) };
  const first = await firstCommit(context, await diffOfWork(context, repository, work));
  if (!first) return { ...work, cutFrom: work.head };
  const holds =
    context.run.build.work !== null &&
    !(await repository.contains(work.cutFrom, first.id)) &&
    (await repository.contains(work.head, work.cutFrom));
  return holds ? work : { ...work, cutFrom: first.parents[0] ?? work.cutFrom };
}

async function firstCommit(context: Context, diff: TicketDiff | null): Promise<Commit | null> {
  for (const commit of diff?.commits ?? []) {
    const isUnlanded = diff?.unlanded.some(({ id }) => id === commit.id);
    if (isUnlanded || (await ownerOf(commit, ticketKeys(context))) === 'this ticket') return commit;
  }
  return null;
}

/** Nobody else would review an untagged commit outside every ticket's files, so the last ticket to land does. */
async function adoptable(context: Context, repository: Repository, tips: Tips): Promise<string[]> {
  if (context.run.release.pullRequest === null || tips.lane === null) return [];
  for (const commit of (await repository.commits(tips.lane, [tips.base])).toReversed()) {
    const owner = commit.parents.length === 1 ? await ownerOf(commit, ticketKeys(context)) : 'nobody';
    if (owner === 'another ticket') break;
    if (owner === 'nobody') continue;
    const uncleared = await unclearedCommits(repository, await siblingsOf(context), tips.lane, tips.base);
    return uncleared.map(({ id }) => id);
  }
  return [];
}
