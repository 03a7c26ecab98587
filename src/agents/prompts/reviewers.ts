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
  when: z.array(Sign).default([]).describe('It reviews a change that matches any one of these'),
  surfaces: TextList.default([]).describe(
    'In the factory, it reviews the change when the router names one of these',
  ),
  whenOrdinary: z
    .strictObject({
      when: z.array(Sign).default([]),
      surfaces: TextList.default([]).describe('These count only for a feature'),
      inPlaceOf: TextList.describe(
        'It replaces the first of these that is on the panel, and asks its questions too',
      ),
    })
    .optional()
    .describe(
      'In the factory, conditions that ordinary changes match too, so they must not add a model call',
    ),
  criticStandsIn: z.boolean().default(false).describe('The critic does its work in the staged flow'),
  marksHighRisk: z.boolean().default(false).describe('A change that matches its conditions is high-risk'),
  onHighRisk: z.boolean().default(false).describe('It reviews every high-risk change'),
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
