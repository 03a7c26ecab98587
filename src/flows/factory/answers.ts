import * as z from 'zod';
import { RepositoryPath } from '../../agents/role-answers.ts';
import { StatedAssumption } from '../../run/planning/assumptions.ts';
import { Route } from './state.ts';

const Words = z.string().trim().min(1);
const optionalText = z
  .string()
  .nullish()
  .transform((text) => text?.trim() ?? '');
const listOf = <T extends z.ZodType>(item: T): z.ZodType<z.output<T>[]> =>
  z
    .array(item)
    .nullish()
    .transform((list) => list ?? []);

export const RouterAnswer = Route.extend({
  flow: z.enum([...Route.shape.flow.options, 'bug']).transform((flow) => (flow === 'bug' ? 'feature' : flow)),
  question: optionalText,
});

export const ReconAnswer = z.object({
  seam: Words,
  reuse: listOf(Words),
  harness: optionalText,
  files: z.array(RepositoryPath).min(1),
  blastRadius: listOf(RepositoryPath),
  behaviourChange: optionalText,
  assumptions: listOf(StatedAssumption),
});

/** What later roles get of that answer. They get the assumptions from the run, with their ids. */
export const Reconnaissance = ReconAnswer.omit({ assumptions: true });
export type Reconnaissance = z.infer<typeof Reconnaissance>;

export const ClarifierAnswer = z.object({ assumptions: z.array(StatedAssumption) });

/** A section may be missing: that is for the specification gate to say, not a broken answer. */
export const AuthorAnswer = z.object({
  specification: z.object({
    problem: optionalText,
    requirements: listOf(z.object({ id: Words, text: Words, criteria: listOf(z.string()) })),
    contract: optionalText,
    outOfScope: optionalText,
    constraints: listOf(z.object({ id: Words, how: Words })),
  }),
  approach: optionalText,
  files: listOf(RepositoryPath),
  tasks: listOf(z.object({ text: Words, requirements: listOf(z.string()) })),
  assumptions: listOf(StatedAssumption),
  removesTests: listOf(z.object({ name: Words, reason: z.string() })),
  changesTests: listOf(z.object({ name: Words, reason: z.string() })),
  blocked: optionalText,
});
export type AuthorAnswer = z.infer<typeof AuthorAnswer>;

export const SpecGateAnswer = z
  .object({ verdict: z.enum(['GO', 'NO-GO']), blockers: listOf(Words) })
  .refine(
    ({ verdict, blockers }) => verdict === 'GO' || blockers.length > 0,
    'NO-GO needs at least one blocker',
  );

export const ArbiterAnswer = z.object({
  decision: z.enum(['round', 'narrow', 'stop']),
  reason: Words,
  drop: listOf(Words),
});

export const TriageAnswer = z.object({
  cause: Words,
  reproduction: Words,
  files: z.array(RepositoryPath).min(1),
  blastRadius: listOf(RepositoryPath),
  assumptions: listOf(StatedAssumption),
});

export const HotfixArbiterAnswer = z.object({ winner: z.string().nullable(), reason: Words });

export const RetrospectiveAnswer = z.object({
  problem: Words,
  cause: Words,
  requirements: z.array(Words).min(1),
  followUps: listOf(Words),
});
