import type { Status } from '../../../run/status.ts';
import type { Move, Ticket } from '../../../run/ticket.ts';
import type { History, Issue } from './wire.ts';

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
