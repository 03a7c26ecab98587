import { inert } from '../../basics/inert.ts';
import { forgeIn, repositoryIn, type RunContext } from '../../branches/context.ts';
import { repliesTo } from '../../conversation/replies.ts';
import type { Repository } from '../../ports/repository.ts';
import { ticketLink } from '../../reports/pull-request/account.ts';
import type { ReviewRequest } from '../../run/parts/release.ts';
import { openRequests, withRepliesPosted } from '../../run/requests.ts';
import type { Context } from './context.ts';

/** Replies to each open request, and gives the requests as they then stand. `commit` is null when no code was changed. */
export async function answerRequests(
  context: RunContext,
  repository: Repository,
  commit: string | null,
): Promise<ReviewRequest[]> {
  const { run } = context;
  const open = openRequests(run);
  const [first] = open;
  if (!first) return run.release.requests;
  const widened = run.release.widened.filter(({ request }) => request === first.id).map(({ path }) => path);
  const replies = repliesTo(open, { run, commit, confirmed: run.review.confirmed, widened });
  await forgeIn(context, repository).ensureReplies(first.pullRequest, replies);
  return withRepliesPosted(run);
}

/** Reviewers who wait for an answer are told when the round itself waits on the ticket. */
export async function tellReviewers(context: Context, marker: string, why: string): Promise<void> {
  const { run, ticket } = context;
  const open = openRequests(run);
  const [first] = open;
  if (!first) return;
  const body = `**The work on ${open.map(({ id }) => id).join(', ')} waits for a person on the ticket, ${ticketLink(ticket)}.** ${inert(why)}`;
  const reply = { marker: `${marker}-${run.id}-${first.id}`, thread: null, body };
  await forgeIn(context, await repositoryIn(context)).ensureReplies(first.pullRequest, [reply]);
}
