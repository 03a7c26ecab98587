import { digest } from '../basics/digest.ts';
import { Blocked } from '../basics/errors.ts';
import { fetchTips, withLaneLock } from '../branches/branches.ts';
import { forgeIn, laneIn, repositoryIn, workIn, type RunContext } from '../branches/context.ts';
import { closureStop, siblingsOf, unclearedCommits } from '../branches/pull-requests.ts';
import { laneFault } from '../branches/rewritten-base.ts';
import type { ChangeRequest, Check, PullRequest } from '../ports/forge.ts';
import type { Repository } from '../ports/repository.ts';
import { BASE_WAS_REWRITTEN, gateStatus } from '../reports/gate-status.ts';
import type { Delivery } from '../run/parts/position.ts';
import { changed, type Run } from '../run/run.ts';
import type { StepResult } from '../run/step-result.ts';
import { sayOnce, type Context, type Step } from './support/context.ts';
import {
  baseConflictRejection,
  failedCheckRejection,
  reworkRejection,
  type PullRequestPart,
} from './support/pull-request-events.ts';

/** Git has no conditional request, so the base is asked about less often than the forge. */
const POLLS_BETWEEN_PEEKS = 6;

interface Standing {
  pullRequest: PullRequest;
  checks: Check[];
  requests: ChangeRequest[];
  graceIsOver: boolean;
}

/** Sees the pull request through: its gate, checks, requested changes and conflicts, until it is merged or closed. */
export const follow: Step<PullRequestPart> = {
  async run(context) {
    const { run, clock } = context;
    const known = pullRequestIn(run);
    const work = workIn(run);
    const repository = await repositoryIn(context);
    const standing = await standingOf(context, repository);
    const { pullRequest } = standing;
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

    const fault = await laneFault(context, repository, work.laneBranch, tips);
    if (fault !== null && tips.lane !== null) {
      await forgeIn(context, repository).ensureGateStatus(tips.lane, BASE_WAS_REWRITTEN);
      return { kind: 'blocked', reason: fault };
    }

    const forkedAt = tips.lane && (await repository.mergeBase(tips.lane, tips.base));
    const landing =
      run.release.landing && forkedAt ? { ...run.release.landing, forkedAt } : run.release.landing;
    const newest =
      pullRequest.head === known.head ? known : { ...known, head: pullRequest.head, headSeenAt: clock.now() };
    const changes = { release: { landing, pullRequest: newest } };
    const waiting = (reason: string, deliveries: Delivery[] = []): StepResult<'release'> => {
      return { kind: 'waiting', reason, seen: digest([standing, tips.base]), changes, deliveries };
    };
    const siblings = await withLaneLock(context, repository, work.laneBranch, async () => {
      const landed = await siblingsOf(context);
      if (tips.lane === null) return landed;
      const gate = gateStatus(
        tips.lane,
        await unclearedCommits(repository, landed, tips.lane, tips.base),
        landed,
      );
      await forgeIn(context, repository).ensureGateStatus(tips.lane, gate);
      return landed;
    });
    // A forge takes a moment to notice a push, and until then reports the old head's checks.
    if (hasOurTail || tips.lane !== pullRequest.head)
      return waiting('The forge has not yet seen the newest commit.');

    const event = { context, repository, siblings, head: pullRequest.head };
    const rejection =
      (await reworkRejection(event, standing.requests)) ??
      (await baseConflictRejection(event, tips.base)) ??
      (await failedCheckRejection(event, standing.checks));
    if (!rejection) return waiting(...checksNews(context, standing));
    return {
      ...rejection,
      changes: { ...rejection.changes, release: { landing, ...rejection.changes?.release } },
    };
  },

  async watch(context) {
    const { base } = laneIn(context);
    const repository = await repositoryIn(context);
    const standing = await standingOf(context, repository);
    const tips = await repository.peek([base], context.config.pollInterval * POLLS_BETWEEN_PEEKS);
    return { seen: digest([standing, tips.get(base)]), free: context.forge.pollsAreFree };
  },
};

function pullRequestIn({ release: { pullRequest } }: Run): NonNullable<Run['release']['pullRequest']> {
  if (!pullRequest) throw new Blocked('This ticket has no pull request.');
  return pullRequest;
}

async function standingOf(context: RunContext, repository: Repository): Promise<Standing> {
  const { run, config, clock } = context;
  const known = pullRequestIn(run);
  const forge = forgeIn(context, repository);
  const pullRequest = { ...(await forge.pullRequest(known.number)), title: '', body: '' };
  if (pullRequest.state !== 'open') return { pullRequest, checks: [], requests: [], graceIsOver: false };
  const [checks, requests] = await Promise.all([
    forge.checksOn(pullRequest.head),
    forge.changeRequests(known.number),
  ]);
  const graceIsOver =
    pullRequest.head === known.head && clock.now() - known.headSeenAt >= config.limits.checksGrace;
  return { pullRequest, checks, requests, graceIsOver };
}

/** No checks, or only skipped ones, is never green. */
function checksNews(
  { run, ticket }: Context,
  { pullRequest, checks, graceIsOver }: Standing,
): [string, Delivery[]] {
  const { number, url } = pullRequest;
  const has = (state: Check['state']): boolean => checks.some((check) => check.state === state);
  if (has('failed'))
    return ['A check has failed, and another ticket on the pull request answers for it.', []];
  if (has('pending') || (!has('passed') && !graceIsOver)) return [`Checks are pending on ${url}`, []];
  if (has('passed')) {
    const body = `**All checks have passed** on ${url}\n\nIt waits for your review.`;
    return [
      `Checks are green. ${url} waits for review.`,
      sayOnce(ticket, `green-${number}-${run.history.round}`, body),
    ];
  }
  const body = `**No checks have run** on ${url}, so only the lane's own commands vouch for it.\n\nIt waits for your review.`;
  return [`${url} has no checks, and waits for review.`, sayOnce(ticket, `no-checks-${number}`, body)];
}
