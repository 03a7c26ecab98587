import type { Document } from '../run/ticket.ts';
import type { AttachedFile, Checkout } from './agent.ts';

/** Something of the ticket's that agents are not given, as the planner's comment names it. */
export interface Omission {
  what: string;
  why: string;
}

/** One part of a brief, with the names of what went into it and of what did not. */
export interface BriefPart {
  texts: Document[];
  read: string[];
  unread: Omission[];
}

/** The description of the job that every role gets, in addition to the ticket's summary and description. */
export interface TicketBrief extends BriefPart {
  attachments: AttachedFile[];
  checkouts: Checkout[];
}

/** For a ticket that is only a file. */
export const EMPTY_BRIEF: TicketBrief = { texts: [], read: [], unread: [], attachments: [], checkouts: [] };
