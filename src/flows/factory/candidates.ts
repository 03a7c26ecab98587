import * as z from 'zod';
import type { Journal } from '../../ports/journal.ts';
import { StatedAssumption } from '../../run/planning/assumptions.ts';

export const STRATEGIES = {
  smallest: 'Make the smallest patch that stops this fault.',
  cause: 'Find the root cause and fix that, rather than the symptom.',
  guard: 'Guard against the whole class of fault that this one belongs to.',
};

export const STRATEGY_NAMES: Record<string, string> = {
  smallest: 'The smallest patch',
  cause: 'The root cause',
  guard: 'A guard against the whole class',
};

/** What the arbiter knows the candidates by. */
export const LETTERS = ['A', 'B', 'C'];

/** The fixes that code did not disqualify, in an order that says nothing of strategy or speed. */
export const Candidates = z.array(
  z.object({
    commit: z.string(),
    diff: z.string(),
    assumptions: z.array(StatedAssumption),
    /** Its writer's final JSON. */
    answer: z.unknown().optional(),
  }),
);
export type Candidate = z.infer<typeof Candidates>[number];

export async function candidatesIn(artefact: Journal['artefact']): Promise<Candidate[]> {
  return Candidates.parse(JSON.parse((await artefact('candidates.json')) ?? '[]'));
}
