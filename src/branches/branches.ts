import { Blocked } from '../basics/errors.ts';
import type { PullRequest } from '../ports/forge.ts';
import type { Commit, Repository } from '../ports/repository.ts';
import type { Work } from '../run/parts/build.ts';
import type { Ticket } from '../run/ticket.ts';
import { commitFor, type TicketContext } from './commit-message.ts';
import { forgeIn, laneIn, mayPush, workIn, type RunContext } from './context.ts';

export type BranchNames = Pick<Work, 'branch' | 'laneBranch'>;

/** Pinned once work has begun, so that a renamed or re-parented ticket keeps its branches. */
export function branchNames(context: Pick<RunContext, 'run' | 'config'> & { ticket: Ticket }): BranchNames {
  const { run, ticket } = context;
  const lane = laneIn(context);
  const values: Record<string, string> = {
    // A part has a pull request of its own, so it shares no branch.
    epic: ticket.partOf ? ticket.key : (ticket.epic ?? ticket.key),
    lane: run.planning.lane ?? '',
    key: ticket.key,
  };
  const pattern = ticket.partOf && !/\{(epic|key)\}/.test(lane.branch) ? `${lane.branch}-{key}` : lane.branch;
  const derived = pattern.replace(/\{(\w+)\}/g, (_placeholder, name: string) => values[name] ?? '');
  const { branch, laneBranch } = run.build.work ?? {
    branch: `lanekeeper/${ticket.key}`,
    laneBranch: derived,
  };
  if (laneBranch === lane.base || laneBranch === branch) {
    throw new Blocked(
      `The lane's branch would be ${laneBranch}, where work must never land directly. Change the lane's \`branch\`.`,
    );
  }
  return { branch, laneBranch };
}

export interface Tips {
  base: string;
  lane: string | null;
  /** The ticket's own branch on the remote. */
  work: string | null;
  /** The newest pull request from the lane branch, while that branch exists. */
  pullRequest: PullRequest | null;
}

export async function fetchTips(
  context: RunContext,
  repository: Repository,
  names: BranchNames,
): Promise<Omit<Tips, 'pullRequest'>> {
  const baseName = laneIn(context).base;
  const tips = await repository.fetch([baseName, names.laneBranch, names.branch]);
  const base = tips.get(baseName);
  if (base === undefined)
    throw new Blocked(`The repository has no branch "${baseName}". Correct the lane's \`base\`.`);
  return { base, lane: tips.get(names.laneBranch) ?? null, work: tips.get(names.branch) ?? null };
}

/** Fetches, and retires a lane branch whose pull request has been merged, so that the next one holds only new work. */
export async function currentTips(
  context: RunContext,
  repository: Repository,
  names: BranchNames,
): Promise<Tips> {
  const tips = await fetchTips(context, repository, names);
  if (tips.lane === null || !mayPush(context, repository)) return { ...tips, pullRequest: null };
  const [pullRequest = null] = await forgeIn(context, repository).pullRequestsFrom(names.laneBranch);
  if (pullRequest?.state !== 'merged') return { ...tips, pullRequest };

  if (await repository.contains(pullRequest.head, tips.lane)) {
    await repository.deleteRemote(names.laneBranch, tips.lane);
    // The merge may have come after the first fetch.
    return { ...(await fetchTips(context, repository, names)), pullRequest: null };
  }
  if (
    (await repository.contains(tips.lane, pullRequest.head)) &&
    !(await repository.contains(tips.base, pullRequest.head))
  ) {
    throw new Blocked(
      `${names.laneBranch} has commits that were pushed after ${pullRequest.url} was merged. Move them to another branch, and delete that one.`,
    );
  }
  return { ...tips, pullRequest: null };
}

/** Landings, and changes to the pull request, take turns on each lane branch. */
export function withLaneLock<T>(
  context: RunContext,
  repository: Repository,
  laneBranch: string,
  work: () => Promise<T>,
): Promise<T> {
  return context.store.withLock(`${repository.url} ${laneBranch}`, context.signal, work);
}

/** Whether a person has force-pushed the ticket's branch, so that merging our copy in would bring back what they took out. */
export async function isRewritten(
  repository: Repository,
  work: Work | null,
  remote: string,
): Promise<boolean> {
  return typeof work?.pushed === 'string' && !(await repository.contains(remote, work.pushed));
}

/** Makes the commits again, in order. Null on a conflict. */
export async function replayed(
  repository: Repository,
  commits: Commit[],
  onto: string,
): Promise<string | null> {
  let head: string | null = onto;
  for (const commit of commits) head = head === null ? null : await repository.replay(commit, head);
  return head;
}

export type Merged = { commit: string } | { conflicts: string[] };

export async function mergeInto(
  context: TicketContext,
  repository: Repository,
  head: string,
  other: { commit: string; name: string },
): Promise<Merged> {
  const common = await repository.mergeBase(head, other.commit);
  if (common === other.commit) return { commit: head };
  if (common === head) return { commit: other.commit };
  const { tree, conflicts } = await repository.merge(head, other.commit);
  if (conflicts.length > 0) return { conflicts };
  return {
    commit: await commitFor(context, repository, {
      tree,
      parents: [head, other.commit],
      summary: `Merge ${other.name}`,
    }),
  };
}

/** The work at a new head, with the lane and base commits that it contains updated. */
export async function movedTo(
  repository: Repository,
  work: Work,
  head: string,
  tips: Pick<Tips, 'base' | 'lane'>,
): Promise<Work> {
  const laneTip = tips.lane === null ? null : await repository.mergeBase(head, tips.lane);
  const forkedAt = (await repository.mergeBase(head, tips.base)) ?? tips.base;
  return { ...work, head, baseTip: tips.base, forkedAt, laneTip };
}

/**
 * The work as it landed, fetched again in case the state folder was lost. A squash merge may leave no copy of it; the
 * base, which then contains it, is used instead.
 */
export async function landedWork(context: RunContext, repository: Repository): Promise<Work> {
  const work = workIn(context.run);
  const { base } = await fetchTips(context, repository, work);
  const landed = context.run.release.landing?.commit ?? work.head;
  const head = (await repository.contains(landed, work.cutFrom)) ? landed : base;
  return { ...work, head, laneTip: head };
}
