import * as z from 'zod';
import { advance, Cursor, cursorAt } from '../cursor.ts';
import { Status } from '../status.ts';
import type { Ticket } from '../ticket.ts';

/** An outside write that is decided and stored, but perhaps not yet made. Each is safe to repeat but alerts and notices. */
export const Delivery = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('attachment'), name: z.string() }),
  z.object({
    kind: z.literal('comment'),
    marker: z.string(),
    body: z.string(),
    replaces: z.literal(true).optional(),
  }),
  z.object({ kind: z.literal('alert'), subject: z.string(), body: z.string() }),
  z.object({ kind: z.literal('notice'), subject: z.string(), body: z.string() }),
]);
export type Delivery = z.infer<typeof Delivery>;

const State = z.enum(['active', 'waiting', 'parked', 'finished']);

/** Where a run is in its flow, and how far it has read its ticket. */
export const Position = z.object({
  flow: z.string(),
  /** Null for a ticket that is not ours, which we only grade on request. */
  stage: z.string().nullable(),
  state: State,
  /** Its state when the ticket was found to be deleted or hidden. Null while the ticket is there. */
  goneWhile: State.nullable().default(null),
  /** A step to run once, outside the flow, leaving the stage as it is. */
  sideStep: z.string().nullable(),
  wait: z
    .object({
      reason: z.string(),
      /** What the step's `watch` last answered; null when only a change to the ticket can end the wait. */
      seen: z.string().nullable(),
      /** Ids of other tickets whose progress may end the wait. */
      tickets: z.array(z.string()),
      /** It ends by itself, as when checks are still running. */
      needsNobody: z.literal(true).optional(),
    })
    .nullable(),
  /** Counts finished steps and people's commands. Receipts of agent calls belong to one value of it. */
  sequence: z.number(),
  trouble: z.object({ reason: z.string(), faults: z.number(), notBefore: z.number() }).nullable(),
  /** `stage` is where a person stopped it, and so where `@agent resume` goes on. */
  stop: z.object({ reason: z.string(), askedFor: z.boolean(), stage: z.string().optional() }).nullable(),
  outbox: z.array(Delivery),
  /** The ticket as we last read it. */
  seen: z.object({
    status: Status.nullable(),
    statusName: z.string(),
    /** An automation rule has moved it from this status to one of the team's own, where it may stay. */
    standsFor: Status.optional(),
    revision: z.string(),
    comments: Cursor,
    moves: Cursor,
  }),
});
export type Position = z.infer<typeof Position>;

/** For a ticket that is not yet ours, with its moves so far taken as read. */
export function firstPosition({ status, statusName, moves }: Ticket, flow: string): Position {
  return {
    flow,
    stage: null,
    state: 'parked',
    goneWhile: null,
    sideStep: null,
    wait: null,
    sequence: 0,
    trouble: null,
    stop: null,
    outbox: [],
    seen: { status, statusName, revision: '', comments: cursorAt(0), moves: advance(cursorAt(0), moves) },
  };
}
