import * as z from 'zod';
import { withChangedTests, type Criterion, type Plan } from '../run/plan.ts';
import { Assumption, StatedAssumption, withAssumptions } from '../run/planning/assumptions.ts';

const optionalList = <T extends z.ZodType>(item: T): z.ZodOptional<z.ZodNullable<z.ZodArray<T>>> =>
  z.array(item).nullish();

export const RepositoryPath = z
  .string()
  .trim()
  .min(1)
  .refine((path) => !/^[/~]|(^|\/)\.\.(\/|$)/.test(path), 'must be relative to the repository, without ".."');

const TestEntry = z.object({ name: z.string().trim().min(1), reason: z.string() });

const PartAnswer = z.object({
  summary: z.string().trim().min(1),
  lane: z.string().trim(),
  description: z.string().nullish(),
  criteria: optionalList(z.string().trim().min(1)),
  after: optionalList(z.int()),
});
export type PartAnswer = z.infer<typeof PartAnswer>;

export const PlannerAnswer = z
  .object({
    approach: z.string().nullish(),
    files: optionalList(RepositoryPath),
    tasks: optionalList(z.object({ text: z.string().trim().min(1), criteria: optionalList(z.string()) })),
    criteria: optionalList(z.union([z.string(), z.object({ text: z.string() })])),
    assumptions: optionalList(Assumption),
    removesTests: optionalList(TestEntry),
    changesTests: optionalList(TestEntry),
    noBehaviourChange: z.boolean().nullish(),
    unchanged: z.boolean().nullish(),
    blocked: z.string().nullish(),
    questions: optionalList(z.string().trim().min(1)),
    answer: z.string().nullish(),
    split: optionalList(PartAnswer),
  })
  .refine(
    (answer) => Boolean(answer.unchanged || needsNoPlan(answer) || isWholePlan(answer)),
    'needs an approach with either files and tasks or a split, unless it is blocked or unchanged, or gives questions or an answer',
  );
export type PlannerAnswer = z.infer<typeof PlannerAnswer>;

export function needsNoPlan(said: {
  blocked?: string | null;
  questions?: unknown[] | null;
  answer?: string | null;
}): boolean {
  return Boolean(said.blocked?.trim() || said.questions?.length || said.answer?.trim());
}

export function isWholePlan(answer: {
  approach?: string | null;
  files?: unknown[] | null;
  tasks?: unknown[] | null;
  split?: unknown[] | null;
}): boolean {
  const { approach, files, tasks, split } = answer;
  return Boolean(approach?.trim() && (split?.length || (files?.length && tasks?.length)));
}

const Reply = z.object({ id: z.string().trim().toUpperCase(), text: z.string().trim().min(1) });

/** The writer may print anything, so a field that is not as described is passed over, never an error. */
export const WriterAnswer = z
  .object({
    blocked: z.string().trim().min(1).nullable().catch(null),
    needsFiles: z.array(RepositoryPath).catch([]),
    changesTests: z.array(TestEntry).catch([]),
    assumptions: z.array(StatedAssumption).catch([]),
    replies: z
      .array(Reply.nullable().catch(null))
      .transform((replies) => replies.filter((reply) => reply !== null))
      .catch([]),
    subject: z.string().trim().min(1).nullable().catch(null),
  })
  .catch({ blocked: null, needsFiles: [], changesTests: [], assumptions: [], replies: [], subject: null });
export type WriterAnswer = z.infer<typeof WriterAnswer>;

/** The planner's criteria count only where the ticket has none. */
export function draftOf(
  answer: PlannerAnswer,
  ticketsCriteria: Criterion[],
  basis: string,
): Omit<Plan, 'key' | 'version' | 'unlocks'> {
  const proposed = (answer.criteria ?? []).map((item, index) => ({
    id: `AC${index + 1}`,
    text: typeof item === 'string' ? item : item.text,
  }));
  return {
    basis,
    approach: answer.approach ?? '',
    files: [...new Set(answer.files)],
    tasks: (answer.tasks ?? []).map(({ text, criteria }) => ({ text, criteria: criteria ?? [] })),
    criteria: ticketsCriteria.length > 0 ? ticketsCriteria : proposed,
    assumptions: withAssumptions([], answer.assumptions ?? []),
    removesTests: answer.removesTests ?? [],
    noBehaviourChange: answer.noBehaviourChange ?? false,
    ...withChangedTests({}, answer.changesTests ?? []),
  };
}
