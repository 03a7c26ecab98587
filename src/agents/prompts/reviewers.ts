import * as z from 'zod';
import { Text, TextList } from '../../config/values.ts';

function compiles(source: string): boolean {
  try {
    return new RegExp(source) instanceof RegExp;
  } catch {
    return false;
  }
}

const Patterns = z.array(z.string().refine(compiles, 'must be a valid regular expression')).default([]);

/** Holds for a changed file that matches `paths` and, where they are given, any of `words`, `lines` or `declarations`. */
const Sign = z.strictObject({
  paths: TextList.default(['**']).describe('Globs'),
  words: TextList.default([]).describe(
    'Whole words or phrases in the path or a changed line, in any naming style',
  ),
  lines: Patterns.describe('Regular expressions over each added or removed line'),
  declarations: Patterns.describe(
    'Regular expressions over the whole file, whose matches differ before and after the change',
  ),
});
export type Sign = z.infer<typeof Sign>;

/** A member of the panel. Its prompt is `reviewers/NAME.md`. */
export const Reviewer = z.strictObject({
  name: Text.pipe(z.string().regex(/^[a-z][a-z\d-]*$/, 'must be lower-case letters, digits and hyphens')),
  always: z.boolean().default(false),
  when: z.array(Sign).default([]).describe('It sits when any one of these holds'),
  surfaces: TextList.default([]).describe('In the factory, it sits when the router names one of these'),
  whenOrdinary: z
    .strictObject({
      when: z.array(Sign).default([]),
      surfaces: TextList.default([]).describe('These count only for a feature'),
      inPlaceOf: TextList.describe('It takes the seat and the questions of the first of these who sits'),
    })
    .optional()
    .describe('In the factory, signs that ordinary changes show too, and that must therefore cost no call'),
  criticStandsIn: z.boolean().default(false).describe('The critic does its work in the staged flow'),
  marksHighRisk: z.boolean().default(false).describe('Its signs make a change high-risk'),
  onHighRisk: z.boolean().default(false).describe('It sits on every high-risk change'),
  needsInterfaceCommand: z.boolean().default(false),
});
export type Reviewer = z.infer<typeof Reviewer>;

/** What the dev critic checks in one kind of code. */
export const Checklist = z.strictObject({
  name: Text,
  detect: TextList.describe('Globs: the repository has this stack when any of its files matches'),
  paths: TextList.describe('Globs: the changed files that belong to this stack'),
  fallback: z.boolean().default(false).describe('Also used when no stack is detected'),
  items: z.array(Text).min(1),
});
export type Checklist = z.infer<typeof Checklist>;
