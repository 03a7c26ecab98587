import * as z from 'zod';
import { Assumption } from './planning/assumptions.ts';
import { PlannedPart } from './split.ts';

export const Criterion = z.object({ id: z.string(), text: z.string() });
export type Criterion = z.infer<typeof Criterion>;

/** `name` is a test's own name, or its file. */
export const NamedTest = z.object({ name: z.string(), reason: z.string() });
export type NamedTest = z.infer<typeof NamedTest>;

/** What is built, and what it is judged against. */
export const Plan = z.object({
  key: z.string(),
  version: z.number(),
  /** A digest of the summary, description, criteria field and lane that were planned for. */
  basis: z.string(),
  approach: z.string(),
  /** Paths or globs. */
  files: z.array(z.string()),
  /** The protected paths that `files` names exactly, and so unlocks. */
  unlocks: z.array(z.string()),
  tasks: z.array(z.object({ text: z.string(), criteria: z.array(z.string()) })),
  criteria: z.array(Criterion),
  assumptions: z.array(Assumption),
  removesTests: z.array(NamedTest),
  noBehaviourChange: z.boolean(),
  // These have no default, since that would change the digest of a plan that is already approved.
  changesTests: z.array(NamedTest).optional(),
  /** In place of files and tasks. The approach is then the contract between these. */
  split: z.array(PlannedPart).optional(),
  /** It goes into force with no person's approval. */
  authored: z.literal(true).optional(),
  /** What was found out about the code on the way to this plan, for the writer and its judges. */
  research: z.string().optional(),
});
export type Plan = z.infer<typeof Plan>;

export function withChangedTests<Draft extends Pick<Plan, 'changesTests'>>(
  plan: Draft,
  added: NamedTest[],
): Draft {
  return added.length === 0 ? plan : { ...plan, changesTests: [...(plan.changesTests ?? []), ...added] };
}
