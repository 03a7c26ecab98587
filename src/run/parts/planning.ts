import * as z from 'zod';
import { Cursor, cursorAt } from '../cursor.ts';
import { Split } from '../split.ts';

/** What a person has told the writer, in correction of its work or its plan. */
const Guidance = z.object({
  author: z.string(),
  body: z.string(),
  overrules: z.object({ question: z.string(), answer: z.string() }).optional(),
});
export type Guidance = z.infer<typeof Guidance>;

/** What is to be built, and where. */
export const Planning = z.object({
  lane: z.string().nullable(),
  plan: z
    .object({
      version: z.number(),
      name: z.string(),
      digest: z.string(),
      basis: z.string(),
      /** In force without a person's approval, in a flow that asks for that only once the work is built. */
      authored: z.boolean().optional(),
      /** It makes other tickets, and no code. */
      splits: z.boolean().optional(),
    })
    .nullable(),
  /** The comments already used by a plan, an approval or a round. Later ones refine the plan, or wait for a round. */
  planned: Cursor,
  /** What the planner gave in place of a plan, and the ticket's contents at that time. */
  said: z
    .object({ kind: z.enum(['questions', 'answer']), about: z.string() })
    .nullable()
    .default(null),
  guidance: z.array(Guidance),
  /** The tickets that it was last split into. They stay its parts while it is planned again. */
  split: Split.nullable().default(null),
});

export const EMPTY_PLANNING = {
  lane: null,
  plan: null,
  planned: cursorAt(0),
  said: null,
  guidance: [],
  split: null,
};
