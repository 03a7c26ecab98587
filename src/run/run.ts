import * as z from 'zod';
import { Budget, EMPTY_BUDGET } from './parts/budget.ts';
import { Build, EMPTY_BUILD } from './parts/build.ts';
import { Decisions, EMPTY_DECISIONS } from './parts/decisions.ts';
import { EMPTY_HISTORY, RunHistory } from './parts/history.ts';
import { EMPTY_PLANNING, Planning } from './parts/planning.ts';
import { firstPosition, Position } from './parts/position.ts';
import { EMPTY_RELEASE, Release } from './parts/release.ts';
import { EMPTY_REVIEW, RunReview } from './parts/review.ts';
import type { Ticket } from './ticket.ts';

/** All that must survive a restart. */
export const Run = z.object({
  /** The ticket's id. */
  id: z.string(),
  key: z.string(),
  /** Every key that the ticket has had; its commits may carry any of them. */
  keys: z.array(z.string()),
  summary: z.string(),
  priority: z.number(),
  createdAt: z.number(),

  position: Position,
  budget: Budget,
  planning: Planning,
  decisions: Decisions,
  build: Build,
  review: RunReview,
  release: Release,
  history: RunHistory,
  /** Whatever the run's flow keeps for itself. Only that flow knows its shape. */
  flowState: z.record(z.string(), z.unknown()),
});
export type Run = z.infer<typeof Run>;

export type Part = keyof Omit<Run, 'id' | 'key' | 'keys' | 'summary' | 'priority' | 'createdAt'>;

/** The fields to replace, by part. */
export type Changes = { [Name in Part]?: Partial<Run[Name]> };

/** A ticket that starts over after a merge, or in another lane, drops all of these. */
export const NO_WORK = { build: EMPTY_BUILD, review: EMPTY_REVIEW, release: EMPTY_RELEASE };

export function newRun(ticket: Ticket, flow: { name: string; emptyState: Run['flowState'] }): Run {
  const { id, key, summary, priority, createdAt } = ticket;
  return {
    id,
    key,
    keys: [key],
    summary,
    priority,
    createdAt,
    position: firstPosition(ticket, flow.name),
    budget: EMPTY_BUDGET,
    planning: EMPTY_PLANNING,
    decisions: EMPTY_DECISIONS,
    ...NO_WORK,
    history: EMPTY_HISTORY,
    flowState: flow.emptyState,
  };
}

export function changed(run: Run, changes: Changes): Run {
  const part = <Name extends Part>(name: Name): Run[Name] => ({ ...run[name], ...changes[name] });
  return {
    ...run,
    position: part('position'),
    budget: part('budget'),
    planning: part('planning'),
    decisions: part('decisions'),
    build: part('build'),
    review: part('review'),
    release: part('release'),
    history: part('history'),
    flowState: part('flowState'),
  };
}

export function hasPlanInForce({ decisions, planning }: Run): boolean {
  return decisions.approval !== null || planning.plan?.authored === true;
}

/** A plan that needed no approval is no longer in force. */
export function outOfForce({ planning: { plan } }: Run): Pick<Run['planning'], 'plan'> {
  return { plan: plan && { ...plan, authored: false } };
}

/** Receipts of agent calls belong to one value of the sequence, so whatever moves the run on must count. */
export function counted(run: Run): Run {
  return changed(run, { position: { sequence: run.position.sequence + 1 } });
}

const TRAIL_LINES = 60;

export function withTrail(run: Run, line: string): Run {
  return changed(run, { history: { trail: [...run.history.trail, line].slice(-TRAIL_LINES) } });
}

export function withComment(run: Run, marker: string, body: string): Run {
  return changed(run, { position: { outbox: [...run.position.outbox, { kind: 'comment', marker, body }] } });
}
