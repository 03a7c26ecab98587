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
  /** Every commit that a verdict or an override covers, over all of this ticket's landings. */
  cleared: z.array(z.string()),
});

/** Something that a reviewer has asked on the pull request. */
const ReviewRequest = z.object({
  /** C1, C2 and so on, through all of the ticket's rounds. */
  id: z.string(),
  pullRequest: z.number(),
  thread: z.string().nullable(),
  file: z.string().nullable(),
  line: z.number().nullable(),
  author: z.string(),
  at: z.number(),
  text: z.string(),
  /** What was said earlier in its thread. */
  context: z.string(),
  isQuestion: z.boolean(),
  /** A bot asked for it, and no person has. */
  isFromBot: z.boolean(),
  /** The writer's answer. */
  reply: z.string().nullable(),
  /** Until its reply is posted. */
  isOpen: z.boolean(),
});
export type ReviewRequest = z.infer<typeof ReviewRequest>;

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
      /** The title that we last gave it. */
      title: z.string().optional(),
      /** Ids of the remarks that have triggered work. Only a round that release 0.1.0 began has any in `reworking`. */
      reworking: z.array(z.string()),
      reworked: z.array(z.string()),
      /** Ids of the remarks that have become requests. Absent in a run from release 0.1.0. */
      taken: z.array(z.string()).optional(),
      /** Markers of the notes that we have posted, which stay away if a person deletes them. */
      said: z.array(z.string()).default([]),
    })
    .nullable(),
  requests: z.array(ReviewRequest).default([]),
  /** Files that requests have added to the plan, each with the first request of its round. */
  widened: z.array(z.object({ path: z.string(), request: z.string() })).default([]),
});
export type KnownPullRequest = NonNullable<z.infer<typeof Release>['pullRequest']>;

export const EMPTY_RELEASE = { landing: null, pullRequest: null, requests: [], widened: [] };
