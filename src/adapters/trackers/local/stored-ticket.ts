import { userInfo } from 'node:os';
import * as z from 'zod';
import { unlessThrown } from '../../../basics/unless-thrown.ts';
import { Status } from '../../../run/status.ts';

const Author = z.object({ id: z.string(), name: z.string(), kind: z.enum(['person', 'app']) });
export type LocalAuthor = z.infer<typeof Author>;

const entry = { id: z.string(), at: z.number() };

export const StoredTicket = z.object({
  key: z.string(),
  summary: z.string(),
  description: z.string(),
  criteria: z.array(z.string()).default([]),
  labels: z.array(z.string()),
  epic: z.string().nullable(),
  /** Null until it is handed over, and once it is cancelled. */
  status: Status.nullable(),
  /** For a part of a split ticket: that ticket's key, its own marker, and the keys of the parts that block it. */
  part: z.object({ parent: z.string(), marker: z.string(), blockers: z.array(z.string()) }).optional(),
  createdAt: z.number(),
  updatedAt: z.number(),
  comments: z.array(z.object({ ...entry, author: Author, body: z.string(), marker: z.string().nullable() })),
  moves: z.array(z.object({ ...entry, author: Author, to: Status.nullable() })),
  attachments: z.array(z.object({ ...entry, name: z.string() })),
  record: z.unknown(),
});
export type StoredTicket = z.infer<typeof StoredTicket>;

/** Times on a ticket strictly increase, whatever the clock does: an approval is bound to what came before it. */
export function stamp(ticket: StoredTicket): { id: string; at: number } {
  ticket.updatedAt = Math.max(Date.now(), ticket.updatedAt + 1);
  return { id: String(ticket.updatedAt), at: ticket.updatedAt };
}

export function moveTo(ticket: StoredTicket, to: Status | null, author: LocalAuthor): void {
  ticket.status = to;
  ticket.moves.push({ ...stamp(ticket), author, to });
}

export function isCancelled({ moves }: StoredTicket): boolean {
  return moves.at(-1)?.to === null;
}

export function terminalUser(): LocalAuthor {
  // A container may run under a user id that has no name.
  const name = unlessThrown(() => userInfo().username) ?? `uid-${process.getuid?.()}`;
  return { id: name, name, kind: 'person' };
}

export function blankTicket(key: string): Omit<StoredTicket, 'summary' | 'description' | 'labels' | 'epic'> {
  const now = Date.now();
  return {
    key,
    criteria: [],
    status: null,
    createdAt: now,
    updatedAt: now,
    comments: [],
    moves: [],
    attachments: [],
    record: null,
  };
}
