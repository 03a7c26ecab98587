import { digest } from '../../basics/digest.ts';
import { basisOf, isBasisOf } from '../basis.ts';
import { advance, unread } from '../cursor.ts';
import { currentStage, enter, wantedStatus } from '../flow.ts';
import { changed, counted, withComment, withTrail, type Run } from '../run.ts';
import type { Comment, Move, Ticket } from '../ticket.ts';
import { acknowledgeAdvice } from './advice.ts';
import { afterCommand } from './commands.ts';
import { ignoresOrder } from './from-parent.ts';
import { withoutApproval } from './grants.ts';
import { afterMove } from './moves.ts';
import { commandIn, type Command } from './read-command.ts';
import { flowOf, peoplesComments, type Rules } from './rules.ts';

type Intent = { at: number } & ({ move: Move } | { command: Command; comment: Comment });

/** Applies everything that people have done to the ticket since the run last read it. */
export function steer(before: Run, ticket: Ticket, rules: Rules): Run {
  const steered = intentsIn(before, ticket, rules).reduce<Run>(
    (run, intent) => counted(afterIntent(run, intent, ticket, rules)),
    before,
  );
  const run = isEditedSinceApproval(steered, ticket, rules)
    ? backToPlanning(steered, ticket, rules)
    : acknowledgeAdvice(steered, ticket);
  const { revision, standsFor } = run.position.seen;
  const seen = {
    revision,
    ...(standsFor && ticket.status === null && run.position.state !== 'parked' && { standsFor }),
    status: ticket.status,
    statusName: ticket.statusName,
    comments: advance(run.position.seen.comments, peoplesComments(ticket.comments)),
    moves: advance(run.position.seen.moves, ticket.moves),
  };
  const { key, summary, priority } = ticket;
  return {
    ...changed(run, { position: { seen } }),
    key,
    keys: [...new Set([...run.keys, key])],
    summary,
    priority,
  };
}

/** Whether a step that is running must be cut short. Other commands wait for it to end. */
export function overrules(run: Run, ticket: Ticket, rules: Rules): boolean {
  if (run.position.sideStep !== null) return false;
  const halts = (intent: Intent): boolean => {
    if ('move' in intent) return true;
    if (intent.command.kind === 'stop') return run.position.stop === null;
    const after = afterIntent(run, intent, ticket, rules);
    const { pass } = flowOf(rules, run).approval;
    const withdrawsApproval = pass !== undefined && after.review.passes[pass] !== run.review.passes[pass];
    return (
      withdrawsApproval ||
      (['approve', 'split'].includes(intent.command.kind) && after.position.stage !== run.position.stage)
    );
  };
  return intentsIn(run, ticket, rules).some(halts) || isEditedSinceApproval(run, ticket, rules);
}

function afterIntent(run: Run, intent: Intent, ticket: Ticket, rules: Rules): Run {
  const { steering } = flowOf(rules, run);
  if ('move' in intent) {
    const usual = (): Run => afterMove(run, intent.move, ticket, rules);
    return steering?.afterMove(run, intent.move, usual) ?? usual();
  }
  if (ignoresOrder(run, intent.comment, intent.command)) return run;
  const instruction = { run, comment: intent.comment, ticket, rules };
  const usual = (): Run => afterCommand(instruction, intent.command);
  return steering?.afterCommand(instruction, intent.command, usual) ?? usual();
}

function intentsIn(run: Run, ticket: Ticket, rules: Rules): Intent[] {
  const commands = unread(peoplesComments(ticket.comments), run.position.seen.comments).flatMap((comment) => {
    const command = commandIn(comment.body);
    return command ? [{ at: comment.at, command, comment }] : [];
  });
  const moves = othersMoves(run, ticket, rules).map((move) => ({ at: move.at, move }));
  return [...moves, ...commands].toSorted((a, b) => a.at - b.at);
}

/** We recognise our own move by its destination, not its author: we may be using a person's token. */
function othersMoves(run: Run, ticket: Ticket, rules: Rules): Move[] {
  const recorded = unread(ticket.moves, run.position.seen.moves);
  const moves = recorded.length > 0 ? recorded : unrecordedMove(run, ticket);
  const wanted = wantedStatus(flowOf(rules, run), run);
  const ours =
    wanted !== null && wanted !== run.position.seen.status
      ? moves.find(({ to }) => to === wanted)
      : undefined;
  return moves.filter((move) => move !== ours);
}

/** A status that changed with no entry in the history still stops a run, though it can approve nothing. */
function unrecordedMove(run: Run, ticket: Ticket): Move[] {
  if (ticket.status === run.position.seen.status) return [];
  const author = { id: '', name: 'Somebody', kind: 'person' } as const;
  return [
    {
      id: `unrecorded-${run.position.sequence}`,
      author,
      at: 0,
      from: run.position.seen.status,
      to: ticket.status,
      toName: ticket.statusName,
    },
  ];
}

function isEditedSinceApproval(run: Run, ticket: Ticket, rules: Rules): boolean {
  const building = currentStage(flowOf(rules, run), run)?.builds === true;
  return building && run.planning.plan !== null && !isBasisOf(run.planning.plan.basis, ticket, rules.lanes);
}

function backToPlanning(run: Run, ticket: Ticket, rules: Rules): Run {
  const reason = 'The summary, description, criteria or lane has changed since the work was planned.';
  const body = `**Back to planning.** ${reason}\n\nA new plan follows. The work so far is kept.`;
  // Not by sequence, which the ticket's copy of the run may lag behind in the middle of a build.
  const marker = `edited-${run.planning.plan?.version ?? 0}-${digest(basisOf(ticket, rules.lanes)).slice(0, 8)}`;
  const told = withComment(withTrail(withoutApproval(run), reason), marker, body);
  return enter(counted(told), flowOf(rules, run).entries.replan);
}
