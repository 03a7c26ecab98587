import * as z from 'zod';
import { Finding } from '../finding.ts';
import { NOT_TESTED, Tested } from '../tested.ts';

/** What came of one gate. Work may go on past a gate that is waived or not run, and neither is a pass. */
export const GateResult = z.object({
  result: z.enum(['passed', 'failed', 'waived', 'not run']),
  reason: z.string(),
});
export type GateResult = z.infer<typeof GateResult>;

export const NO_RESULT: GateResult = { result: 'not run', reason: 'It left no result.' };

/** One run of one of the lane's commands, as the pull request shows it. */
export const Evidence = z.object({
  gate: z.string(),
  line: z.string(),
  tree: z.string(),
  result: z.enum(['passed', 'flaky', 'failed']),
  output: z.string(),
  /** It counts as passed, since only these tests failed, and they fail on the base too. */
  knownFailures: z.array(z.string()).optional(),
  /** It counts as failed, since it edited the change's files. The output is the patch. */
  edits: z.boolean().optional(),
});
export type Evidence = z.infer<typeof Evidence>;

/** What a gate stopped a commit for, and a person may waive. */
export const Waivable = z.object({
  gate: z.string(),
  /** As `findingId` names them. */
  findings: z.array(z.string()),
});
export type Waivable = z.infer<typeof Waivable>;

/** What the gates have made of the work. */
export const RunReview = z.object({
  /** The commit that the gates last judged, and the fingerprint of the ticket's work there. */
  judged: z.object({ commit: z.string(), scope: z.string(), objection: Waivable.nullish() }).nullable(),
  /** For each gate, the fingerprint that it last let through: passed, waived, or with nothing to run. */
  passes: z.record(z.string(), z.string()),
  /** What each gate made of the judged work. */
  gateResults: z.record(z.string(), GateResult).default({}),
  evidence: z.array(Evidence),
  coverage: z.object({ covered: z.number(), total: z.number() }).nullable(),
  tested: Tested.default(NOT_TESTED),
  /** What earlier gates saw without blocking, for the critic and the pull request. */
  notes: z.array(Finding),
  /** What the critic and the panel last found, whether or not they passed the work. */
  remaining: z.array(Finding).default([]),
  /** Ids of the requests that the critic last found met. */
  confirmed: z.array(z.string()).default([]),
});
export type RunReview = z.infer<typeof RunReview>;

/** What gates pass on to later gates and to the pull request. */
export type Found = Pick<RunReview, 'evidence' | 'coverage' | 'tested' | 'notes' | 'remaining' | 'confirmed'>;

export const NOTHING_FOUND = {
  evidence: [],
  coverage: null,
  tested: NOT_TESTED,
  notes: [],
  remaining: [],
  confirmed: [],
};
export const EMPTY_REVIEW = { judged: null, passes: {}, gateResults: {}, ...NOTHING_FOUND };
