import { ServiceError } from '../../../../basics/errors.ts';
import type { Status } from '../../../../run/status.ts';
import type { Move, Ticket } from '../../../../run/ticket.ts';
import type { History, Issue } from '../api/wire.ts';

export type Stage = Pick<Ticket, 'status' | 'statusName'>;

/** Where a ticket's stage is kept: in its status, or in a label. */
export interface Stages {
  stageOf(issue: Issue, history: History[]): Stage;
  movesOf(issue: Issue, history: History[]): Move[];
  everReady(issue: Issue, history: History[]): boolean;
  /** The labels that are the ticket's own. */
  labelsOf(issue: Issue): string[];
  nameOf(status: Status): string;
  /** Reads where the ticket is now, and how to take it on from there. */
  prepareMove(key: string, to: Status): Promise<{ from: Stage; apply(): Promise<void> }>;
}

export async function ensureStatus(
  stages: Stages,
  seen: Stage & { key: string },
  to: Status,
): Promise<'there' | 'overtaken'> {
  function settled(now: Stage): 'there' | 'overtaken' | null {
    if (now.status === to) return 'there';
    const unmoved = now.status === seen.status && (now.status !== null || now.statusName === seen.statusName);
    return unmoved ? null : 'overtaken';
  }

  const move = await stages.prepareMove(seen.key, to);
  const outcome = settled(move.from);
  if (outcome) return outcome;
  try {
    await move.apply();
    return 'there';
  } catch (error) {
    if (!(error instanceof ServiceError) || error.kind !== 'permanent') throw error;
    // A move is also refused when a person got there first.
    const after = settled((await stages.prepareMove(seen.key, to)).from);
    if (after) return after;
    throw error;
  }
}
