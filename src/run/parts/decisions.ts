import * as z from 'zod';
import { Waivable } from './review.ts';

/** Those of release 0.1.0 name no objection. */
export const Override = Waivable.partial().extend({
  author: z.string(),
  reason: z.string(),
  commit: z.string(),
  /** The fingerprint of the work that it applies to. Null once it no longer applies, and is kept only for display. */
  scope: z.string().nullable(),
});
export type Override = z.infer<typeof Override>;

/** A move or comment on the ticket. */
const Act = z.object({ id: z.string(), via: z.enum(['move', 'comment']) });
export type Act = z.infer<typeof Act>;

/** What a person has been asked to approve other than a plan, in the comment with that marker. */
const Request = z.object({
  /** The flow that asks gives this and `items` their meaning. */
  kind: z.string(),
  marker: z.string(),
  items: z.array(z.string()),
  answer: Act.nullable(),
});
export type OpenRequest = z.infer<typeof Request> & { answer: null };

/** What people have approved and waived. */
export const Decisions = z.object({
  /** Points at the move or comment that approved the plan. It is checked against the tracker at every use. */
  approval: Act.nullable(),
  request: Request.nullable(),
  overrides: z.array(Override),
});

export const EMPTY_DECISIONS = { approval: null, request: null, overrides: [] };
