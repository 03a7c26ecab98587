import { Blocked } from '../basics/errors.ts';
import { branchNames, withLaneLock } from '../branches/branches.ts';
import { forgeIn, laneIn, repositoryIn } from '../branches/context.ts';
import { closureStop } from '../branches/pull-requests.ts';
import type { PullRequest } from '../ports/forge.ts';
import type { Repository } from '../ports/repository.ts';
import { redactOwn } from '../redaction/redact-all.ts';
import { ticketSection, titleFor, withSection } from '../reports/pull-request.ts';
import type { StepResult } from '../run/step-result.ts';
import { planInForce, type Context, type Step } from './support/context.ts';

type Published = StepResult<'release' | 'history'>;

/** Opens or updates the lane branch's one pull request, and links it on the ticket. */
export const publish: Step<'release' | 'history'> = {
  async run(context) {
    const repository = await repositoryIn(context);
    const { laneBranch } = branchNames(context);
    return withLaneLock(context, repository, laneBranch, () => publishOn(context, repository, laneBranch));
  },
};

async function publishOn(context: Context, repository: Repository, laneBranch: string): Promise<Published> {
  const { run, ticket } = context;
  const { landing } = run.release;
  if (!landing) throw new Blocked('Nothing has landed, so there is nothing to open a pull request for.');
  const { plan } = await planInForce(context);
  const forge = forgeIn(context, repository);
  const [latest = null] = await forge.pullRequestsFrom(laneBranch);
  if (latest?.state === 'merged' && (await repository.contains(latest.head, landing.commit)))
    return linked(context, latest);
  const closed =
    latest && (await repository.contains(landing.commit, latest.head)) ? closureStop(run, latest) : null;
  if (closed) return closed;

  const earlier = latest?.state === 'open' ? latest.body : '';
  const body = withSection(earlier, ticket.id, redactOwn(ticketSection(ticket, run, plan), context.redact));
  await context.confirm();
  const draft = {
    branch: laneBranch,
    base: laneIn(context).base,
    title: titleFor(body, laneBranch, ticket),
    body,
  };
  const pullRequest = await forge.ensurePullRequest(draft);
  for (const id of run.release.pullRequest?.reworking ?? []) {
    const reply = `${ticket.key} has been reworked as requested, in ${landing.commit.slice(0, 8)}, and has been through its gates again; the description has their results. Please take another look.`;
    await forge.ensureReply(pullRequest.number, { marker: `reworked-${run.id}-${id}`, body: reply });
  }
  return linked(context, pullRequest);
}

function linked({ run, clock }: Context, { number, url, head }: PullRequest): Published {
  const known = run.release.pullRequest?.number === number ? run.release.pullRequest : null;
  const reworked = known ? [...known.reworked, ...known.reworking] : [];
  const body = `**The pull request is ${known ? 'updated' : 'ready for your review'}:** ${url}\n\nMerging it finishes this ticket. To have it reworked, request changes there.`;
  return {
    kind: 'passed',
    trail: `Published ${url}`,
    changes: {
      release: { pullRequest: { number, url, head, headSeenAt: clock.now(), reworking: [], reworked } },
      history: { closureReported: null },
    },
    deliveries: [{ kind: 'comment', marker: `pull-request-${number}-${run.history.round}`, body }],
  };
}
