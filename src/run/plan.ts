import * as z from 'zod';

export const Criterion = z.object({ id: z.string(), text: z.string() });
export type Criterion = z.infer<typeof Criterion>;

export const Assumption = z.object({
  question: z.string(),
  default: z.string(),
  impact: z.enum(['low', 'high']),
});
export type Assumption = z.infer<typeof Assumption>;

/** What a person approves. */
export const Plan = z.object({
  key: z.string(),
  version: z.number(),
  /** A digest of the summary, description and lane that were planned for. */
  basis: z.string(),
  approach: z.string(),
  /** Paths or globs. */
  files: z.array(z.string()),
  /** The protected paths that `files` names exactly, and so unlocks. */
  unlocks: z.array(z.string()),
  tasks: z.array(z.object({ text: z.string(), criteria: z.array(z.string()) })),
  criteria: z.array(Criterion),
  assumptions: z.array(Assumption),
  removesTests: z.array(z.object({ name: z.string(), reason: z.string() })),
  noBehaviourChange: z.boolean(),
});
export type Plan = z.infer<typeof Plan>;

/** In order of first appearance, so that their numbers hold. The first answer to a question stands. */
export function withAssumptions(known: Assumption[], added: Assumption[]): Assumption[] {
  return [...known, ...added].filter(
    (item, index, all) => all.findIndex(({ question }) => question === item.question) === index,
  );
}
