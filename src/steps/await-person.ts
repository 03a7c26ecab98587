import { digest } from '../basics/digest.ts';
import { forgeIn, laneIn, repositoryIn, type RunContext } from '../branches/context.ts';
import { laneFault } from '../branches/rewritten-base.ts';
import { BASE_WAS_REWRITTEN } from '../reports/gate-status.ts';
import type { Context, Step } from './support/context.ts';

/** Where a stopped run rests. People's commands lead out by the flow's entries; a merge of its pull request finishes it. */
export const awaitPerson: Step<'release'> = {
  onlyDecides: true,
  async run(context) {
    const { run } = context;
    const { pullRequest } = run.release;
    const reason = run.position.stop?.reason.split('\n', 1).join('') ?? 'Stopped.';
    // If it is finishing that failed, going round again unasked would only fail again.
    if (pullRequest === null || pullRequest.mergeSeen) return { kind: 'waiting', reason };
    const { state, seen } = await standingOf(context);
    if (state === 'open' && seen !== run.position.wait?.seen) await withdrawGateIfDue(context);
    if (state !== 'merged') return { kind: 'waiting', reason, seen };
    return {
      kind: 'passed',
      trail: `${pullRequest.url} was merged.`,
      changes: { release: { pullRequest: { ...pullRequest, mergeSeen: true } } },
    };
  },

  async watch(context) {
    return { seen: (await standingOf(context)).seen, free: false };
  },
};

async function standingOf(context: RunContext): Promise<{ state: string; seen: string }> {
  const repository = await repositoryIn(context);
  const { state } = await forgeIn(context, repository).pullRequest(
    context.run.release.pullRequest?.number ?? 0,
  );
  if (state !== 'open') return { state, seen: state };
  const { base } = laneIn(context);
  const tips = await repository.peek([base], context.config.pollInterval);
  return { state, seen: digest([state, tips.get(base)]) };
}

/** A force-push to the base changes what the pull request would merge, while its head and that head's status stay. */
async function withdrawGateIfDue(context: Context): Promise<void> {
  const { base: baseName } = laneIn(context);
  const laneBranch = context.run.build.work?.laneBranch;
  if (laneBranch === undefined) return;
  const repository = await repositoryIn(context);
  const tips = await repository.fetch([baseName, laneBranch]);
  const [base, lane] = [tips.get(baseName), tips.get(laneBranch)];
  if (base && lane && (await laneFault(context, repository, laneBranch, { base, lane })) !== null)
    await forgeIn(context, repository).ensureGateStatus(lane, BASE_WAS_REWRITTEN);
}
