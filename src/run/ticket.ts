import type { Status } from './status.ts';

/** All times are epoch milliseconds on the tracker's clock. All text is Markdown. */
export interface Ticket {
  /** Survives a move to another project, which the key does not. */
  id: string;
  key: string;
  url: string | null;
  /** The tracker's word for the kind of work, such as "Bug". */
  type: string;
  summary: string;
  description: string;
  /** Acceptance criteria that the tracker keeps apart from the description. `editedAt` is zero if they never changed. */
  criteriaField: { text: string; editedAt: number };
  labels: string[];
  /** The epic's key. For a subtask, the epic of its parent. */
  epic: string | null;
  /** Null in a status that is none of ours, such as "Cancelled". */
  status: Status | null;
  statusName: string;
  /** Lower is more urgent. */
  priority: number;
  createdAt: number;
  /** Changes whenever the ticket does, and equals the revision of a search result of the same state. */
  revision: string;
  blockers: Blocker[];
  /** The key of the ticket straight above it, which may be its epic. */
  parent: string | null;
  /** The ticket that it was split from. `tickets/parts/` adds this, and no adapter does. */
  partOf?: TicketRef;
  links: Link[];
  /** Oldest first, as are `moves` and `attachments`. */
  comments: Comment[];
  moves: Move[];
  attachments: Attachment[];
  /** What `saveRecord` last stored, or null. Anyone who can edit the ticket can edit this. */
  record: unknown;
}

export type TicketRef = Pick<Ticket, 'id' | 'key'>;

/** What a search says of a ticket: enough to decide whether to read it. It may be out of date. */
export interface SearchResult extends Pick<
  Ticket,
  'id' | 'key' | 'summary' | 'labels' | 'status' | 'priority' | 'createdAt' | 'revision'
> {
  updatedAt: number;
  hasRecord: boolean;
  /** False only when the history is known never to have passed through readyForPlanning. */
  mayHaveBeenReady: boolean;
  /** Null when the search did not return them all. */
  comments: Comment[] | null;
}

export interface Author {
  id: string;
  name: string;
  kind: 'person' | 'app' | 'customer';
}

export interface Comment {
  id: string;
  author: Author;
  /** A mention reads `@Name`; a mention of an account configured as the critic or agent reads `@critic` or `@agent`. */
  body: string;
  at: number;
  /** Set on what Lanekeeper wrote, whichever account it used. */
  marker: string | null;
  /** Only a role or a group may read it, so its words reach no agent. */
  restricted?: boolean;
  /** For a command that is passed on from the ticket's parent: when it was given there. */
  givenAt?: number;
  /** Where times are in whole seconds: a number that rises with each comment and attachment, on whichever ticket. */
  serial?: number | undefined;
}

/** A change of status, from the tracker's history. */
export interface Move {
  id: string;
  author: Author;
  at: number;
  from: Status | null;
  to: Status | null;
  toName: string;
}

export interface Attachment {
  id: string;
  name: string;
  at: number;
  /** As for a comment. */
  serial?: number;
  /** In bytes, where the tracker says. */
  size?: number;
  /** Where a person can open it. */
  url?: string;
}

/** A file that a person hands in with a ticket. */
export interface Upload {
  name: string;
  bytes: Uint8Array;
}

export interface Link {
  key: string;
  /** The tracker's words for it, such as "is blocked by". */
  relation: string;
}

/** A ticket above another, or linked to it. */
export interface Neighbour extends Pick<Ticket, 'summary' | 'description' | 'parent'> {
  hasSecurityLevel: boolean;
}

export interface Blocker extends TicketRef {
  /** In our `done` status, or any other that the tracker counts as finished. */
  done: boolean;
}

/** A named text, such as an attachment or an artefact. */
export interface Document {
  name: string;
  text: string;
}

const OUR_ATTACHMENT =
  /^.+-\d+-(?:(?:plan-v\d+|(?:review|panel)-\d+(?:_r\d+)?|findings-[0-9a-f]{8}|retrospective(?:-v\d+)?)\.md|[0-9a-f]{8}\.(?:patch|diff))$/;

/** Under any key, since a cloned ticket carries its original's plans and reviews. */
export function isOurAttachment({ name }: { name: string }): boolean {
  return OUR_ATTACHMENT.test(name);
}
