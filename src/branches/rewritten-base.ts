import { Blocked } from '../basics/errors.ts';
import { code, countOf } from '../basics/markdown.ts';
import type { Commit, Repository } from '../ports/repository.ts';
import { redactMessage } from '../redaction/redact-outside.ts';
import type { Run } from '../run/run.ts';
import type { Tips } from './branches.ts';
import { laneIn, type RunContext } from './context.ts';
import { othersOn } from './pull-requests.ts';

/** Commits of `tip` that the base once had, and has lost to a force-push. Other tickets on the lane branch may know of some. */
export async function droppedFromBase(
  context: RunContext,
  repository: Repository,
  { tip, base, laneBranch }: { tip: string; base: string; laneBranch: string },
): Promise<Commit[]> {
  const formerBases = new Set([context.run, ...(await othersOn(context, laneBranch))].flatMap(basesSeenBy));
  const droppedFrom = async (current: string): Promise<Commit[]> => {
    const dropped = new Map<string, Commit>();
    for (const former of formerBases) {
      if ((await repository.contains(current, former)) || !(await repository.has(former))) continue;
      const shared = await repository.mergeBase(tip, former);
      for (const commit of shared === null ? [] : await repository.commits(shared, [current]))
        dropped.set(commit.id, commit);
    }
    return [...dropped.values()];
  };
  if ((await droppedFrom(base)).length === 0) return [];
  // Another ticket may simply have seen a newer base than the caller has.
  const { base: name } = laneIn(context);
  return droppedFrom((await repository.fetch([name])).get(name) ?? base);
}

function basesSeenBy({ build: { work }, release: { landing } }: Run): string[] {
  return [work?.baseTip, work?.forkedAt, landing?.forkedAt].filter((id) => id !== undefined);
}

/** Why nothing may be built on the lane branch, or null. A pushed branch is never rewritten, so only a person can fix it. */
export async function laneFault(
  context: RunContext,
  repository: Repository,
  laneBranch: string,
  { base, lane }: Pick<Tips, 'base' | 'lane'>,
): Promise<string | null> {
  const dropped =
    lane === null ? [] : await droppedFromBase(context, repository, { tip: lane, base, laneBranch });
  const last = dropped.at(-1);
  if (!last) return null;
  const name = laneIn(context).base;
  return [
    `${name} was force-pushed, and merging ${laneBranch} would bring back ${countOf(dropped.length, 'commit')} that it dropped, up to ${last.id.slice(0, 8)} ${code(redactMessage(last.subject, context.redact, []))}.`,
    `Rebase ${laneBranch} onto ${name} without them, or delete it and its tickets are built again on ${name}. Then comment \`@agent retry\` on each.`,
  ].join(' ');
}

export async function requireSoundLane(...args: Parameters<typeof laneFault>): Promise<void> {
  const fault = await laneFault(...args);
  if (fault !== null) throw new Blocked(fault);
}
