import { withBlocksClosed } from '../basics/code-blocks.ts';
import { literalBullets, paragraphs } from '../basics/markdown.ts';
import type { Status } from '../run/status.ts';
import type {
  Attachment,
  Document,
  Neighbour,
  SearchResult,
  Ticket,
  TicketRef,
  Upload,
} from '../run/ticket.ts';
import type { Diagnosis } from './diagnosis.ts';

/** Markdown with an identity: posting the same marker twice leaves one comment. */
export interface Note {
  marker: string;
  body: string;
}

/** One part of a ticket that is split. */
export interface PartDraft extends Pick<TicketDraft, 'summary' | 'description' | 'labels'> {
  /** Letters, digits and hyphens. It tells this part from every other part of the same ticket. */
  marker: string;
  /** The markers of the parts that block it. */
  after: string[];
}

/** Faults are `ServiceError`s. An adapter is made with an abort signal that ends all its requests and waits. */
export interface Tracker {
  /** Tickets in scope that changed lately, or all of them for null. Each appears once. Those in `also` count as in scope. */
  search(changedWithinMs: number | null, also?: TicketRef[]): AsyncIterable<SearchResult>;
  /** The ticket as it is now, by id or key; null when it is gone. */
  read(idOrKey: string): Promise<Ticket | null>;
  /** Given a whole ticket, it throws `NotNow` when it could answer only for an older state of that ticket. */
  matchesQuery(ticket: TicketRef): Promise<boolean>;
  /** Whether tickets here can have keys that start with it, such as `PAY`. */
  hasProject(project: string): Promise<boolean>;
  /** Moves the ticket only while it is still in the status that the caller saw. */
  ensureStatus(
    ticket: Pick<Ticket, 'id' | 'key' | 'status' | 'statusName'>,
    to: Status,
  ): Promise<'there' | 'overtaken'>;
  /** A body past the tracker's limit is shortened, and says so. With `replaces`, one that is there gets this body. */
  ensureComment(ticket: TicketRef, note: Note & { replaces?: true | undefined }): Promise<void>;
  /**
   * Files each part once, below the ticket or linked to it, with its blockers. None is handed over. Gives them in
   * the same order.
   */
  ensureParts(ticket: TicketRef, parts: PartDraft[]): Promise<TicketRef[]>;
  /** Does nothing when the ticket has an attachment of that name. */
  ensureAttachment(ticket: TicketRef, document: Document): Promise<void>;
  /** Null when it is gone or we may not read it. */
  readAttachment(ticket: TicketRef, attachment: Attachment): Promise<string | null>;
  /** The same, for a file that need not be text. */
  attachmentBytes(ticket: TicketRef, attachment: Attachment): Promise<Uint8Array | null>;
  /** Null when it is gone or we may not read it. */
  neighbour(key: string): Promise<Neighbour | null>;
  /** Replaces the ticket's record: JSON of at most 32,000 characters. */
  saveRecord(ticket: TicketRef, record: unknown): Promise<void>;
  /** What people call a status here, for use in a sentence. */
  statusName(status: Status): string;
  /** Checks the set-up and writes nothing. */
  diagnose(): Promise<Diagnosis[]>;
}

export interface TicketDraft {
  key: string | null;
  summary: string;
  description: string;
  /** Acceptance criteria that were given apart from the description. */
  criteria?: string[] | undefined;
  labels: string[];
  epic: string | null;
  attachments?: Upload[];
}

/** For a file or a tracker that has no field for criteria: they end the description. */
export function withCriteriaInDescription({ criteria = [], ...draft }: TicketDraft): TicketDraft {
  if (criteria.length === 0) return draft;
  const list = literalBullets(criteria);
  const description = paragraphs(withBlocksClosed(draft.description), '## Acceptance criteria', list);
  return { ...draft, description };
}

/** Acts for the person at the terminal, so nothing here carries a marker. */
export interface UserActions {
  /**
   * Files the ticket in readyForPlanning and returns its key. `triedMsAgo` says that an attempt that long ago may
   * have filed it, so it is looked for first.
   */
  submit(draft: TicketDraft, triedMsAgo?: number): Promise<string>;
  comment(key: string, body: string): Promise<void>;
  move(key: string, to: Status): Promise<void>;
  /** Only a tracker with no pages of its own has these. */
  editor?: TicketEditor;
}

export interface TicketEditor {
  /** The ticket's fields as they were given. */
  draft(key: string): Promise<TicketDraft>;
  /** Replaces those fields and adds the attachments. A cancelled ticket is opened again. */
  edit(key: string, draft: TicketDraft): Promise<void>;
  cancel(key: string): Promise<void>;
}
