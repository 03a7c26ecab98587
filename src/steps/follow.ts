import { digest } from '../basics/digest.ts';
import { Blocked } from '../basics/errors.ts';
import { fetchTips, withLaneLock } from '../branches/branches.ts';
import { forgeIn, laneIn, repositoryIn, workIn, type RunContext } from '../branches/context.ts';
import { closureStop, siblingsOf, unclearedCommits } from '../branches/pull-requests.ts';
import { laneFault } from '../branches/rewritten-base.ts';
import { lineNotes } from '../conversation/notices.ts';
import type { Check, PullRequest, Remark } from '../ports/forge.ts';
import type { Repository } from '../ports/repository.ts';
import { BASE_WAS_REWRITTEN, gateStatus } from '../reports/gate-status.ts';
import type { KnownPullRequest } from '../run/parts/release.ts';
import { changed, type Run } from '../run/run.ts';
import type { StepResult } from '../run/step-result.ts';
import { checksNews, unignored, type ChecksNews } from './support/checks.ts';
import { type Step } from './support/context.ts';
import { afterTriage, reworkRejection, sayOnPullRequest, triageFor } from './support/listening.ts';
import {
  baseConflictRejection,
  failedCheckRejection,
  type PullRequestPart,
} from './support/pull-request-events.ts';

/** Git has no conditional request, so the base is asked about less often than the forge. */
const POLLS_BETWEEN_PEEKS = 6;

interface Standing {
  pullRequest: PullRequest;
  checks: Check[];
  remarks: Remark[];
  graceIsOver: boolean;
}

/** Sees the pull request through: its gate, checks, requested changes and conflicts, until it is merged or closed. */
export const follow: Step<PullRequestPart> = {
  async run(context) {
    const { run, clock } = context;
    const known = pullRequestIn(run);
    const work = workIn(run);
    const repository = await repositoryIn(context);
    const standing = await standingOf(context, repository, { mayBeCached: false });
    const { pullRequest, remarks } = standing;
    const tips = await fetchTips(context, repository, work);
    const carriesUs = await repository.contains(pullRequest.head, run.release.landing?.commit ?? work.head);
    const hasOurTail =
      !carriesUs && (await repository.contains(run.release.landing?.commit ?? work.head, pullRequest.head));

    if (pullRequest.state === 'merged') {
      if (!hasOurTail)
        return {
          kind: 'passed',
          trail: `${pullRequest.url} was merged.`,
          changes: { release: { pullRequest: { ...known, head: pullRequest.head, mergeSeen: true } } },
        };
      return {
        kind: 'blocked',
        reason: `${pullRequest.url} was merged just before this ticket's last commits reached it.`,
        changes: { release: { pullRequest: null } },
      };
    }
    const closed = closureStop(changed(run, { history: { closureReported: null } }), pullRequest);
    if (closed) return closed;

    const on = { branch: work.laneBranch, number: known.number };
    const fault = await laneFault(context, repository, work.laneBranch, tips);
    if (fault !== null && tips.lane !== null) {
      await forgeIn(context, repository).ensureGateStatus(tips.lane, BASE_WAS_REWRITTEN, on);
      return { kind: 'blocked', reason: fault };
    }

    const forkedAt = tips.lane && (await repository.mergeBase(tips.lane, tips.base));
    const landing =
      run.release.landing && forkedAt ? { ...run.release.landing, forkedAt } : run.release.landing;
    const newest =
      pullRequest.head === known.head ? known : { ...known, head: pullRequest.head, headSeenAt: clock.now() };
    const changes = { release: { landing, pullRequest: newest } };
    const waiting = (news: ChecksNews): StepResult<'release'> => {
      return { kind: 'waiting', ...news, seen: seenIn(standing, tips.base), changes };
    };
    const siblings = await withLaneLock(context, repository, work.laneBranch, async () => {
      const landed = await siblingsOf(context);
      if (tips.lane === null) return landed;
      const gate = gateStatus(
        tips.lane,
        await unclearedCommits(repository, landed, tips.lane, tips.base),
        landed,
      );
      await forgeIn(context, repository).ensureGateStatus(tips.lane, gate, on);
      return landed;
    });
    // A forge takes a moment to notice a push, and until then reports the old head's checks.
    if (hasOurTail || tips.lane !== pullRequest.head)
      return waiting({ reason: 'The forge has not yet seen the newest commit.', needsNobody: true });

    const event = { context, repository, siblings, head: pullRequest.head };
    const triaged = triageFor(event, known, remarks);
    const notes = landing ? lineNotes(run.review.remaining, landing.commit) : [];
    const said = await sayOnPullRequest(event, known, { replies: triaged.notices, notes });
    const release = { landing, pullRequest: { ...afterTriage(event, newest, remarks, triaged), said } };
    const rejection =
      (await reworkRejection(event, known.number, remarks, triaged)) ??
      (await baseConflictRejection(event, tips.base)) ??
      (await failedCheckRejection(event, standing.checks));
    if (!rejection) return { ...waiting(checksNews(context, standing)), changes: { release } };
    return {
      ...rejection,
      changes: { ...rejection.changes, release: { ...release, ...rejection.changes?.release } },
    };
  },

  async watch(context) {
    const { base } = laneIn(context);
    const repository = await repositoryIn(context);
    const standing = await standingOf(context, repository, { mayBeCached: true });
    const tips = await repository.peek([base], context.config.pollInterval * POLLS_BETWEEN_PEEKS);
    const { pollsAreFree: free, isBusy } = context.forge;
    return { seen: seenIn(standing, tips.get(base)), free, isBusy: isBusy?.() ?? false };
  },
};

function pullRequestIn({ release: { pullRequest } }: Run): KnownPullRequest {
  if (!pullRequest) throw new Blocked('This ticket has no pull request.');
  return pullRequest;
}

/** Our own comments do not count as a change. */
function seenIn(standing: Standing, base: string | undefined): string {
  return digest([{ ...standing, remarks: standing.remarks.filter(({ by }) => by !== 'us') }, base]);
}

async function standingOf(
  context: RunContext,
  repository: Repository,
  { mayBeCached }: { mayBeCached: boolean },
): Promise<Standing> {
  const { run, config, clock } = context;
  const known = pullRequestIn(run);
  const forge = forgeIn(context, repository);
  const found = await forge.pullRequest(known.number);
  const pullRequest = { ...found, title: '', body: '', revision: '' };
  if (pullRequest.state !== 'open') return { pullRequest, checks: [], remarks: [], graceIsOver: false };
  const [all, remarks] = await Promise.all([
    forge.checksOn(pullRequest.head, { branch: workIn(run).laneBranch, number: known.number }),
    forge.conversation(known.number, mayBeCached ? found.revision : undefined),
  ]);
  const checks = unignored(all, laneIn(context).checks.ignore);
  const graceMs = context.forge.runsNoChecks ? 0 : config.limits.checksGrace;
  const graceIsOver = pullRequest.head === known.head && clock.now() - known.headSeenAt >= graceMs;
  return { pullRequest, checks, remarks, graceIsOver };
}
