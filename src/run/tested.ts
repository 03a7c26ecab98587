import * as z from 'zod';

/** How a test fared without the change. `failed` is an assertion, and `errored` any other exception. */
export const Before = z.enum(['passed', 'failed', 'errored', 'did not load', 'not run']);
export type Before = z.infer<typeof Before>;

/** A test that passes with the change. */
export const ProvingTest = z.object({ name: z.string(), before: Before, why: z.string() });
export type ProvingTest = z.infer<typeof ProvingTest>;

/** An existing test, or a file that tests use, that no longer expects what it did. */
export const ChangedTest = z.object({
  name: z.string(),
  file: z.string().nullable(),
  /** The plan's, or null where there is no plan. */
  reason: z.string().nullable(),
  before: z.string(),
  after: z.string(),
});
export type ChangedTest = z.infer<typeof ChangedTest>;

export const ProvedCriterion = z.object({
  id: z.string(),
  text: z.string(),
  tests: z.array(ProvingTest),
  /** Only for a correction, and only if the critic answered it. `changes` are ids of criteria and assumptions. */
  verdict: z.object({ met: z.boolean(), evidence: z.string(), changes: z.array(z.string()) }).optional(),
});
export type ProvedCriterion = z.infer<typeof ProvedCriterion>;

export const Mutants = z.object({
  killed: z.number(),
  survivors: z.array(z.object({ file: z.string(), line: z.number(), fault: z.string() })),
});
export type Mutants = z.infer<typeof Mutants>;

/** What running the tests has shown about a change. */
export const Tested = z.object({
  changed: z.array(ChangedTest),
  /** The new and edited tests. */
  proving: z.array(ProvingTest),
  mutants: Mutants.nullable(),
  criteria: z.array(ProvedCriterion),
});
export type Tested = z.infer<typeof Tested>;

export const NOT_TESTED: Tested = { changed: [], proving: [], mutants: null, criteria: [] };
