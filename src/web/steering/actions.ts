import { unread } from '../../run/cursor.ts';
import type { Flow } from '../../run/flow.ts';
import { objectionIn } from '../../run/old-verdicts.ts';
import { hasPlanInForce, type Run } from '../../run/run.ts';
import { commandIn } from '../../run/steering/read-command.ts';
import { maySteer, peoplesComments } from '../../run/steering/rules.ts';
import type { Ticket } from '../../run/ticket.ts';
import { stepWords } from '../../reports/step-words.ts';

/** Each button writes the comment that a person would write on the ticket. */
export const COMMANDS = {
  approve: '@agent approve',
  reject: '@agent reject',
  stop: '@agent stop',
  resume: '@agent resume',
  retry: '@agent retry',
  override: '@agent override',
  review: '@critic',
} as const;

export interface Action {
  name: keyof typeof COMMANDS;
  label: string;
  /** Names what the person has been shown. The form carries it, so that nobody decides on what they have not seen. */
  seen: string;
  /** For one that takes a person's words. */
  asks?: { label: string; isRequired: boolean; button: string };
}

/** What a person can do now. `ticket` tells what they have done already, where it can be read. */
export function actionsOn(flow: Flow, run: Run, ticket: Ticket | null): Action[] {
  const actions = applicable(flow, run);
  const { commands, isMoved } = notYetRead(run, ticket);
  if (commands.length === 0 && !isMoved) return actions;
  return actions.filter(({ name }) => name === 'stop' && !commands.includes('stop'));
}

/** What people have done on the ticket since the run last read it. */
export function notYetRead(
  { position: { seen } }: Run,
  ticket: Ticket | null,
): { hasComments: boolean; commands: string[]; isMoved: boolean } {
  const comments = unread(peoplesComments(ticket?.comments ?? []), seen.comments);
  return {
    hasComments: comments.length > 0,
    commands: comments.flatMap(({ body }) => commandIn(body)?.kind ?? []),
    isMoved: unread(ticket?.moves ?? [], seen.moves).some(({ author }) => maySteer(author)),
  };
}

function applicable(flow: Flow, run: Run): Action[] {
  const { state, stage, stop, sideStep, sequence } = run.position;
  if (stage === null || state === 'finished') return [];
  const action = (name: Action['name'], label: string, asks?: Action['asks']): Action => {
    return { name, label, seen: String(sequence), ...(asks && { asks }) };
  };
  const halt = { ...action('stop', 'Stop'), seen: '' };
  if (state === 'active') return stop === null ? [halt] : [];
  if (state === 'parked') return [action('resume', 'Resume this ticket')];

  const due = flow.approval.due(flow, run);
  const objection = stop !== null && hasPlanInForce(run) ? objectionIn(run) : null;
  const hasCode = run.review.judged !== null && hasPlanInForce(run) && run.planning.split === null;
  const waitsForBase = ['awaitBase', 'checkBase'].includes(flow.stages[stage]?.step ?? '');
  const actions = [
    due && { ...action('approve', due.label), seen: due.id },
    stop?.askedFor && action('resume', 'Resume this ticket'),
    (stop ? !stop.askedFor : waitsForBase) &&
      action('retry', 'Retry', {
        label: 'Guidance for the agent, if any',
        isRequired: false,
        button: 'Retry now',
      }),
    due &&
      stop === null &&
      hasCode &&
      action('reject', 'Send back', {
        label: 'What should change?',
        isRequired: true,
        button: 'Send it back',
      }),
    objection &&
      action('override', 'Override', {
        label: `Why waive what this gate found: ${stepWords(objection.gate).label}? The pull request will show your reason.`,
        isRequired: true,
        button: 'Waive the findings',
      }),
    hasCode && sideStep === null && action('review', 'New review'),
    stop === null && !due && halt,
  ];
  return actions.flatMap((one) => one || []);
}
