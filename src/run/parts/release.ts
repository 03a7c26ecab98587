import * as z from 'zod';
import { CommitId } from './build.ts';
import { GateResult } from './review.ts';

const Landing = z.object({
  commit: CommitId,
  at: z.number(),
  files: z.array(z.string()),
  /** The gates that had to let it through. */
  gates: z.array(z.string()),
  results: z.record(z.string(), GateResult).optional(),
  /** The newest commit of the base that the lane branch was seen to hold. */
  forkedAt: CommitId.optional(),
  /** Every commit that a verdict or an override stands for, over all of this ticket's landings. */
  cleared: z.array(z.string()),
});

/** Where the passed work has gone. */
export const Release = z.object({
  landing: Landing.nullable(),
  pullRequest: z
    .object({
      number: z.number(),
      url: z.string(),
      head: z.string(),
      headSeenAt: z.number(),
      /** The run has already set out to finish once. */
      mergeSeen: z.boolean().optional(),
      /** Ids of requests for changes: being worked on, and answered. */
      reworking: z.array(z.string()),
      reworked: z.array(z.string()),
    })
    .nullable(),
});

export const EMPTY_RELEASE = { landing: null, pullRequest: null };
