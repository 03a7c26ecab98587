import { digest } from '../basics/digest.ts';
import { forgeIn, laneIn, repositoryIn, type RunContext } from '../branches/context.ts';
import { siblingsOf } from '../branches/pull-requests.ts';
import { laneFault } from '../branches/rewritten-base.ts';
import { ticketHasStopped } from '../conversation/notices.ts';
import type { Remark } from '../ports/forge.ts';
import { BASE_WAS_REWRITTEN } from '../reports/gate-status.ts';
import { ticketLink } from '../reports/pull-request/account.ts';
import type { KnownPullRequest } from '../run/parts/release.ts';
import type { Context, Step } from './support/context.ts';
import { sayOnPullRequest, triageFor } from './support/listening.ts';

/**
 * Where a stopped run waits. A person's command moves it to one of the flow's entries; a merge of its pull request
 * finishes it.
 */
export const awaitPerson: Step<'release'> = {
  onlyDecides: true,
  async run(context) {
    const { run } = context;
    const { pullRequest } = run.release;
    const reason = run.position.stop?.reason.split('\n', 1).join('') ?? 'Stopped.';
    // If it is finishing that failed, going round again unasked would only fail again.
    if (pullRequest === null || pullRequest.mergeSeen) return { kind: 'waiting', reason };
    const { state, seen, head, remarks } = await standingOf(context, { mayBeCached: false });
    if (state === 'open' && seen !== run.position.wait?.seen) await withdrawGateIfDue(context);
    if (state !== 'merged') {
      const said = await declineRemarks(context, pullRequest, head, remarks);
      return {
        kind: 'waiting',
        reason,
        seen,
        changes: { release: { pullRequest: { ...pullRequest, said } } },
      };
    }
    return {
      kind: 'passed',
      trail: `${pullRequest.url} was merged.`,
      changes: { release: { pullRequest: { ...pullRequest, mergeSeen: true } } },
    };
  },

  async watch(context) {
    return { seen: (await standingOf(context, { mayBeCached: true })).seen, free: false };
  },
};

async function standingOf(
  context: RunContext,
  { mayBeCached }: { mayBeCached: boolean },
): Promise<{ state: string; seen: string; head: string; remarks: Remark[] }> {
  const repository = await repositoryIn(context);
  const forge = forgeIn(context, repository);
  const { number, state, head, revision } = await forge.pullRequest(
    context.run.release.pullRequest?.number ?? 0,
  );
  if (state !== 'open') return { state, seen: state, head, remarks: [] };
  const { base } = laneIn(context);
  const tips = await repository.peek([base], context.config.pollInterval);
  const remarks = await forge.conversation(number, mayBeCached ? revision : undefined);
  return {
    state,
    seen: digest([state, tips.get(base), remarks.filter(({ by }) => by !== 'us')]),
    head,
    remarks,
  };
}

/** What is asked on the pull request waits until the ticket goes on, and whoever asked is told so. */
async function declineRemarks(
  context: Context,
  known: KnownPullRequest,
  head: string,
  remarks: Remark[],
): Promise<string[]> {
  if (remarks.length === 0) return known.said;
  const event = {
    context,
    repository: await repositoryIn(context),
    siblings: await siblingsOf(context),
    head,
  };
  const { notices, triggers } = triageFor(event, known, remarks);
  const stopped = triggers.slice(-1).map((trigger) => ticketHasStopped(ticketLink(context.ticket), trigger));
  return sayOnPullRequest(event, known, { replies: [...notices, ...stopped] });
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
    await forgeIn(context, repository).ensureGateStatus(lane, BASE_WAS_REWRITTEN, {
      branch: laneBranch,
      number: context.run.release.pullRequest?.number ?? null,
    });
}
