import { advance, cursorAt } from '../cursor.ts';
import { recover } from '../record.ts';
import { changed, newRun, type Run } from '../run.ts';
import { DAY_MS } from '../spend.ts';
import type { Comment, SearchResult, Ticket } from '../ticket.ts';
import { afterMove, startOver } from './moves.ts';
import { commandIn } from './read-command.ts';
import { peoplesComments, type Rules } from './rules.ts';

/** Why a ticket that has no run is worth reading, or null to leave it alone. Costs no request. */
export function reasonToRead(result: SearchResult, now: number): string | null {
  const changedLately = result.updatedAt > now - DAY_MS;
  if (result.status === 'readyForPlanning') return 'it is ready for planning';
  if (result.hasRecord && (result.status !== 'done' || changedLately)) return 'its run is recorded on it';
  if (result.status === 'planApproved' && result.mayHaveBeenReady)
    return 'it may have been approved without a plan';
  if (result.comments === null) return changedLately ? 'it may have a new command' : null;
  return asksForReview(result.comments, now) ? 'a comment asks for a review' : null;
}

/** The run for a ticket that the store does not know, or null if the ticket is none of our business. */
export function adopt(ticket: Ticket, rules: Rules, now: number): Run | null {
  const recovered = recover(ticket, rules.flowNamed);
  if (recovered) return recovered;

  const lastMove = ticket.moves.at(-1);
  const readFrom = (at: number): Run => {
    const run = newRun(ticket, rules.flowFor(ticket.labels));
    const stale = peoplesComments(ticket.comments).filter(
      (comment) => comment.at < Math.max(at, now - DAY_MS),
    );
    return changed(run, {
      position: { seen: { ...run.position.seen, comments: advance(cursorAt(0), stale) } },
    });
  };
  if (ticket.status === 'readyForPlanning') return startOver(readFrom(lastMove?.at ?? 0), ticket, rules);
  if (ticket.status === 'planApproved' && lastMove && wasJustReady(ticket)) {
    return afterMove(startOver(readFrom(lastMove.at), ticket, rules), lastMove, ticket, rules);
  }
  return asksForReview(ticket.comments, now) ? readFrom(0) : null;
}

/** A person moved it on before we saw it in readyForPlanning, straight or by way of inPlanning. */
function wasJustReady({ moves }: Ticket): boolean {
  return moves.findLast(({ from }) => from !== 'inPlanning')?.from === 'readyForPlanning';
}

function asksForReview(comments: Comment[], now: number): boolean {
  return peoplesComments(comments).some(
    ({ at, body }) => at >= now - DAY_MS && commandIn(body)?.kind === 'critic',
  );
}
