import * as z from 'zod';
import { Finding } from '../finding.ts';
import { Assumption } from '../planning/assumptions.ts';

// These reach git's command line, and a run may have been read from a ticket that anyone can edit.
export const CommitId = z.string().regex(/^[0-9a-f]+$/);
const BranchName = z.string().regex(/^[^-\s*:][^\s*:]*$/);

const Work = z.object({
  branch: BranchName.startsWith('lanekeeper/'),
  laneBranch: BranchName,
  head: CommitId,
  /** The base branch as it was when the work was last brought up to date. */
  baseTip: CommitId,
  /** The newest commit of the base that the work holds. Unlike `baseTip`, it can be fetched again with the work. */
  forkedAt: CommitId.optional(),
  /** Where the ticket's branch began. A test proves something only if it fails here. */
  cutFrom: CommitId,
  /** The newest commit of the lane branch that the work contains, to notice when that branch is retired. */
  laneTip: CommitId.nullable(),
  /** The ticket's branch on the remote as we last saw or pushed it, to notice when a person rewrites it. */
  pushed: CommitId.nullish(),
  /** A commit that must be merged in, whose conflicts the writer is to resolve. */
  merging: CommitId.nullable(),
  /** Files in which the writer has resolved conflicts, and which are therefore in scope. */
  resolved: z.array(z.string()),
  /** People's commits on the open pull request that this ticket's review must cover. */
  adopted: z.array(z.string()),
  /** The branch held something that must not be pushed, so people were given a patch instead. */
  withheld: z.boolean(),
});
export type Work = z.infer<typeof Work>;

/** The ticket's branch, and what the writer is to do there. */
export const Build = z.object({
  work: Work.nullable(),
  /** `planned` marks those of an approved plan, which go when another is approved. */
  assumptions: z.array(Assumption.extend({ planned: z.literal(true).optional() })),
  needsWriter: z.boolean(),
  /** What the writer must repair next. */
  findings: z.array(Finding),
  lastRejection: z.object({ tree: z.string().nullable(), findings: z.string().nullable() }).nullable(),
});

export const EMPTY_BUILD = {
  work: null,
  assumptions: [],
  needsWriter: false,
  findings: [],
  lastRejection: null,
};
