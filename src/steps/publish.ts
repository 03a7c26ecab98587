import { Blocked } from '../basics/errors.ts';
import { bullets, paragraphs } from '../basics/markdown.ts';
import { branchNames, withLaneLock } from '../branches/branches.ts';
import { forgeIn, laneIn, repositoryIn, workIn } from '../branches/context.ts';
import { closureStop, siblingsOf } from '../branches/pull-requests.ts';
import type { PullRequest } from '../ports/forge.ts';
import type { Repository } from '../ports/repository.ts';
import { redactOwn } from '../redaction/redact-all.ts';
import { redactMessage } from '../redaction/redact-outside.ts';
import { correctionsSection } from '../reports/corrections.ts';
import { ticketAccount } from '../reports/pull-request/account.ts';
import { ticketsIn, withSection } from '../reports/pull-request/sections.ts';
import { mergeOrder, withMergeOrderReplaced } from '../reports/pull-request/merge-order.ts';
import { fromTemplate, templateAt } from '../reports/pull-request/template.ts';
import { retitled, titleFor } from '../reports/pull-request/title.ts';
import type { KnownPullRequest } from '../run/parts/release.ts';
import type { StepResult } from '../run/step-result.ts';
import { membershipOf } from '../tickets/parts/known.ts';
import { standingsOf } from '../tickets/parts/standing.ts';
import { answerRequests } from './support/answering.ts';
import { planInForce, type Context, type Step } from './support/context.ts';
import { triggersOf } from './support/listening.ts';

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
    return linked(context, repository, latest, {});
  const closed =
    latest && (await repository.contains(landing.commit, latest.head)) ? closureStop(run, latest) : null;
  if (closed) return closed;

  const open = latest?.state === 'open' ? latest : null;
  const siblings = (await siblingsOf(context)).filter(
    ({ release }) => (release.pullRequest?.number ?? open?.number) === open?.number,
  );
  const knownTo = siblings.flatMap(({ release }) => release.pullRequest ?? []);
  const lane = laneIn(context);
  const { rendersHtml } = context.forge;

  const flowsOwn = (await context.flow.ownAccount?.(context)) ?? '';
  const account = redactOwn(ticketAccount(ticket, run, plan, { rendersHtml, flowsOwn }), context.redact);
  const order = await mergeOrderFor(context);
  const earlier = open
    ? withMergeOrderReplaced(open.body, order)
    : paragraphs(
        order,
        fromTemplate(await templateAt(repository, workIn(run).baseTip), ticket, { rendersHtml }),
      );
  const wasThere = open !== null && run.release.pullRequest?.number === open.number;
  const { body, isPlaced } = withSection(earlier, ticket, account, { wasThere });
  const ours = titleFor(context, ticketsIn(body), siblings[0]?.summary ?? ticket.summary);
  const title = open ? retitled(open.title, ours, siblings) : ours;

  await context.confirm();
  const pullRequest = await forge.ensurePullRequest({
    branch: laneBranch,
    base: lane.base,
    title,
    body,
    isDraft: lane.pullRequest.draft,
  });
  const { number } = pullRequest;
  // Only at first, so that what a person takes off stays off.
  const isAsked =
    knownTo.length === 0 && lane.pullRequest.labels.length + lane.pullRequest.reviewers.length > 0;
  const problems = isAsked ? await forge.ensureLabelsAndReviewers(number, lane.pullRequest) : [];
  const news = [
    !isPlaced && {
      marker: `account-${run.id}-${landing.commit}`,
      body: paragraphs(
        'The description has been edited or is full, so the newest summary of this ticket is here.',
        account,
      ),
    },
    // A round that release 0.1.0 began has no numbered requests.
    Boolean(run.release.pullRequest?.reworking.length) && {
      marker: `reworked-${run.id}-${landing.commit}`,
      body: `${ticket.key} has been reworked, in ${landing.commit.slice(0, 8)}. The description has the results.`,
    },
  ];
  await forge.ensureReplies(
    number,
    news.flatMap((note) => (note ? { ...note, thread: null } : [])),
  );
  return linked(context, repository, pullRequest, { title: ours, knownTo, problems });
}

/** Empty unless the ticket is a part. Its parent keeps this up to date as the other pull requests open. */
async function mergeOrderFor(context: Context): Promise<string> {
  const membership = await membershipOf(context, context.ticket);
  if (!membership) return '';
  const { parent, split, part } = membership;
  const url = (await context.tracker.read(parent.id))?.url ?? null;
  return redactOwn(
    mergeOrder({ ...parent, url }, await standingsOf(context, split.parts), part.id),
    context.redact,
  );
}

async function linked(
  context: Context,
  repository: Repository,
  { number, url, head }: PullRequest,
  {
    title,
    knownTo = [],
    problems = [],
  }: { title?: string; knownTo?: KnownPullRequest[]; problems?: string[] },
): Promise<Published> {
  const { run, clock, redact } = context;
  const known = run.release.pullRequest?.number === number ? run.release.pullRequest : null;
  const requests = await answerRequests(context, repository, run.release.landing?.commit ?? head);
  // What other tickets were asked before this one joined them is not asked again of this one.
  const heard = known
    ? { ...known, reworked: triggersOf(known) }
    : { reworked: knownTo.flatMap(triggersOf), taken: knownTo.flatMap(({ taken = [] }) => taken), said: [] };
  const body = paragraphs(
    correctionsSection(run),
    `**The pull request is ${known ? 'updated' : 'ready for your review'}:** ${url}`,
    'Merging it finishes this ticket. To have it reworked, request changes there, or write `@agent` and what you want.',
    bullets(problems.map((problem) => redactMessage(problem, redact, run.keys))),
  );
  return {
    kind: 'passed',
    trail: `Published ${url}`,
    changes: {
      release: {
        pullRequest: {
          ...heard,
          number,
          url,
          head,
          headSeenAt: clock.now(),
          mergeSeen: undefined,
          title,
          reworking: [],
        },
        requests,
      },
      history: { closureReported: null },
    },
    deliveries: [{ kind: 'comment', marker: `pull-request-${number}-${run.history.round}`, body }],
  };
}
