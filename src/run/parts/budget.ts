import * as z from 'zod';
import { NO_SPEND, Spend } from '../spend.ts';

/** What a run has used of its attempts and its money. */
export const Budget = z.object({
  /** How often each bounded edge of the flow was taken since a person last granted attempts. */
  counters: z.record(z.string(), z.number()),
  spend: Spend,
  /** Dollars already spent when a person last granted another `ticketUsd`. */
  budgetFrom: z.number(),
});

export const EMPTY_BUDGET = { counters: {}, spend: NO_SPEND, budgetFrom: 0 };
