import { advance, unread } from '../cursor.ts';
import { withComment, type Run } from '../run.ts';
import type { Comment, Ticket } from '../ticket.ts';
import { asksForNothing } from './pleasantries.ts';
import { commandIn } from './read-command.ts';
import { mayApprove, peoplesComments } from './rules.ts';

/** People's comments that no plan, approval or round has used yet. */
export function notTakenIn(run: Run, ticket: Ticket): Comment[] {
  return unread(peoplesComments(ticket.comments), run.planning.planned);
}

/** Of those, the ones that ask for something and are no command. */
export function adviceOn(run: Run, ticket: Ticket): Comment[] {
  return notTakenIn(run, ticket).filter(
    ({ body, restricted }) =>
      !restricted && !asksForNothing(body) && (commandIn(body)?.kind ?? 'unknown') === 'unknown',
  );
}

/** From here on, the writer and its judges get the comments up to that time. */
export function takenIn(run: Run, ticket: Ticket, until = Infinity): Pick<Run['planning'], 'planned'> {
  const said = peoplesComments(ticket.comments).filter(({ at }) => at <= until);
  return { planned: advance(run.planning.planned, said) };
}

/** As `takenIn`, where a plan is in force: the advice of those who may approve becomes guidance, and so a correction. */
export function takenAsGuidance(
  run: Run,
  ticket: Ticket,
  until: number,
  approvers: string[] | null,
): Pick<Run['planning'], 'planned' | 'guidance'> {
  const advice = adviceOn(run, ticket)
    .filter(({ at, author }) => at <= until && mayApprove(author, approvers))
    .map(({ author, body }) => ({ author: author.name, body }));
  return { ...takenIn(run, ticket, until), guidance: [...run.planning.guidance, ...advice] };
}

/** Replies once each time that the ticket starts to wait, so that colleagues can talk without being interrupted. */
export function acknowledgeAdvice(run: Run, ticket: Ticket): Run {
  const { state, stop, seen, outbox } = run.position;
  const restedAt = ticket.moves.at(-1)?.at ?? 0;
  const isResting =
    state !== 'parked' &&
    state !== 'finished' &&
    (stop !== null || (state === 'waiting' && ticket.status === 'codeReview'));
  const isNews = unread(adviceOn(run, ticket), seen.comments).some(
    ({ body, at }) => at >= restedAt && commandIn(body) === null,
  );
  const marker = `advice-${run.history.round}-${restedAt}`;
  const isSaid = [...ticket.comments, ...outbox].some((said) => 'marker' in said && said.marker === marker);
  if (!isResting || !isNews || isSaid) return run;
  const command = stop?.askedFor ? 'resume' : 'retry';
  return withComment(
    run,
    marker,
    `**Noted for the next round.** To start it, comment \`@agent ${command}\`.`,
  );
}
