import * as z from 'zod';

const ReviewEntry = z.object({
  name: z.string(),
  round: z.number(),
  reviewer: z.string(),
  verdict: z.enum(['pass', 'fail', 'escalate']),
  total: z.number().nullable(),
  commit: z.string(),
});
export type ReviewEntry = z.infer<typeof ReviewEntry>;

/** A person's correction of the work. Only steering and the pull request make these, never an agent's answer. */
const Signal = z.object({
  kind: z.enum(['rejection', 'override', 'assumption']),
  author: z.string(),
  text: z.string(),
  commit: z.string().nullable(),
  at: z.number(),
});
export type Signal = z.infer<typeof Signal>;

/** What has happened to the ticket. It outlives any one piece of work. */
export const RunHistory = z.object({
  round: z.number(),
  /** A line for each thing that happened, for the person who has to take over. */
  trail: z.array(z.string()),
  reviews: z.array(ReviewEntry),
  /** The review that the critic is shown, without its scores, when it grades the repair. */
  previousReview: z.string().nullable(),
  signals: z.array(Signal),
  /** The closed pull request that a person has been told about. */
  closureReported: z.number().nullable(),
});

export const EMPTY_HISTORY = {
  round: 0,
  trail: [],
  reviews: [],
  previousReview: null,
  signals: [],
  closureReported: null,
};
