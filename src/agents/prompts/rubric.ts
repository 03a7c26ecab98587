import * as z from 'zod';
import { sum } from '../../basics/lists.ts';

/** The total runs from 0 to this, whatever the dimensions' own ranges. */
export const FULL_MARKS = 10;

const Words = z.string().trim().min(1);
const Total = z.number().min(0).max(FULL_MARKS);

const Dimension = z
  .strictObject({
    id: z.string().regex(/^[a-z][\w-]*$/i, 'must be one word, such as codeQuality'),
    name: Words,
    covers: Words.describe('What the critic looks at'),
    max: z.int().min(1).describe('Scores are the whole numbers from 0 to this'),
    weight: z.number().min(0),
    floor: z.int().min(0).describe('A lower score fails the review, whatever the total'),
    levels: z.record(z.string().regex(/^\d+$/), Words).describe('What each score means'),
  })
  .refine(({ floor, max }) => floor <= max, { path: ['floor'], error: 'must not be above max' })
  .refine(({ levels, max }) => max in levels && Object.keys(levels).every((score) => Number(score) <= max), {
    path: ['levels'],
    error: 'must say what the score max means, and describe no score above it',
  });
export type Dimension = z.infer<typeof Dimension>;

const MeasuredCap = z.strictObject({
  dimension: Words,
  steps: z.array(z.strictObject({ belowPercent: z.number().min(0).max(100), max: z.int().min(0) })),
});

export const Rubric = z
  .strictObject({
    threshold: Total.describe('The least total that passes'),
    dimensions: z.array(Dimension).min(1),
    caps: z.strictObject({
      blockedTotal: Total.describe('The highest total of a review with a blocking finding'),
      unmetCriterion: Words.describe('The dimension that an unmet criterion blocks'),
      coverage: MeasuredCap.optional().describe('How measured coverage of the changed lines limits a score'),
      mutants: MeasuredCap.optional().describe(
        'How the share of mutants killed limits a score, never below its floor',
      ),
    }),
  })
  .superRefine(({ dimensions, caps }, context) => {
    const refuse = (path: string[], message: string): void =>
      context.addIssue({ code: 'custom', path, message });
    const ids = dimensions.map(({ id }) => id);
    const oneOfIds = `must be one of ${ids.join(', ')}`;
    const weight = totalWeight(dimensions);

    if (new Set(ids).size < ids.length) refuse(['dimensions'], 'must each have their own id');
    if (![1, 100].some((whole) => Math.abs(weight / whole - 1) < 0.001)) {
      refuse(['dimensions'], `must have weights that add up to 100 (or 1), not ${Number(weight.toFixed(4))}`);
    }
    if (!ids.includes(caps.unmetCriterion)) refuse(['caps', 'unmetCriterion'], oneOfIds);
    for (const name of ['coverage', 'mutants'] as const)
      if (caps[name] && !ids.includes(caps[name].dimension)) refuse(['caps', name, 'dimension'], oneOfIds);
  });
export type Rubric = z.infer<typeof Rubric>;

export function totalWeight(dimensions: { weight: number }[]): number {
  return sum(dimensions.map(({ weight }) => weight));
}
