import * as z from 'zod';

/**
 * How much an assertion pins down.
 * - `truth`: that a value is true, false, empty or of some size.
 * - `partial`: a bound, a part, a type, or one of several values.
 * - `exists`: only that there is a value.
 * - `nothing`: it cannot fail.
 * - `setup`: only that the test's own preparation worked.
 * - `other`: not known, and so never weaker or stronger than another.
 */
export const Claim = z.enum([
  'equal',
  'near',
  'raises',
  'truth',
  'partial',
  'exists',
  'nothing',
  'setup',
  'other',
]);
export type Claim = z.infer<typeof Claim>;

/** Its texts are tokens with a space between them, so that layout and quotes make no difference. */
export const Assertion = z.object({
  line: z.number(),
  text: z.string(),
  claim: Claim,
  /** What it is about, as written and with the variables just above it filled in. */
  subjects: z.array(z.string()),
  expected: z.string(),
  tolerance: z.number().nullable(),
});
export type Assertion = z.infer<typeof Assertion>;

export const Mark = z.object({
  kind: z.enum(['skipped', 'focused', 'expected to fail', 'cut short']),
  isConditional: z.boolean(),
  line: z.number(),
});
export type Mark = z.infer<typeof Mark>;

/** A test as it is written, or a function that tests call. */
export const TestCode = z.object({
  /** Its suites, then its own. */
  titles: z.array(z.string()),
  isHelper: z.boolean(),
  line: z.number(),
  endLine: z.number(),
  digest: z.string(),
  marks: z.array(Mark),
  /** Without those that are never reached, or whose failure is swallowed. */
  assertions: z.array(Assertion),
  /** It has words that suggest an assertion of a kind that is not known. */
  mayAssert: z.boolean(),
  /** Its names and literals. */
  words: z.array(z.string()),
  calls: z.array(z.string()),
});
export type TestCode = z.infer<typeof TestCode>;

export const Outline = z.object({
  tests: z.array(TestCode),
  /** The names and literals outside any test. */
  words: z.array(z.string()),
  /** Where a source file keeps tests of its own, as offsets. */
  inline: z.array(z.tuple([z.number(), z.number()])),
  hasErrors: z.boolean(),
});
export type Outline = z.infer<typeof Outline>;

/** A small fault that could be made in a file: `text` in place of what lies between the offsets. */
export const Mutation = z.object({
  kind: z.enum(['condition', 'value', 'boundary', 'statement', 'constant']),
  line: z.number(),
  start: z.number(),
  end: z.number(),
  text: z.string(),
  description: z.string(),
});
export type Mutation = z.infer<typeof Mutation>;

export const SourceFile = z.object({
  path: z.string(),
  text: z.string(),
  /** The lines in which to find mutations. */
  mutate: z.array(z.number()).optional(),
});
export type SourceFile = z.infer<typeof SourceFile>;

export const Reading = z.object({
  outline: Outline,
  mutations: z.array(Mutation),
  /** The values that a config file written as code sets, by dotted key. */
  settings: z.array(z.tuple([z.string(), z.string()])),
});
export type Reading = z.infer<typeof Reading>;

/** One reading for each file, or null where its language is not known. */
export type ReadSources = (files: SourceFile[]) => Promise<(Reading | null)[]>;
