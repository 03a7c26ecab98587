import * as z from 'zod';
import { Cursor, cursorAt } from '../cursor.ts';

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
    })
    .nullable(),
  /** The comments that the planner has seen. Later ones refine the plan, or go to the writer. */
  planned: Cursor,
  /** What people have told the writer. */
  guidance: z.array(z.object({ author: z.string(), body: z.string() })),
});

export const EMPTY_PLANNING = { lane: null, plan: null, planned: cursorAt(0), guidance: [] };
