import * as z from 'zod';
import type { Run } from './run.ts';
import { Status } from './status.ts';

/** A ticket with something to do now. */
export const Job = z.object({
  id: z.string(),
  key: z.string(),
  /** Redacted. It names a ticket that has no run yet. */
  summary: z.string().optional(),
  status: Status.nullable(),
  lane: z.string().nullable(),
  priority: z.number(),
  createdAt: z.number(),
  /** It only has a `meanwhile` step to run, which any other ticket goes before. */
  isSpare: z.boolean().optional(),
});
export type Job = z.infer<typeof Job>;

/** Closest to merging first, then the tracker's priority, then age. */
export function byUrgency(order: Status[]): (a: Job, b: Job) => number {
  const placeOf = (status: Status): number => (order.includes(status) ? order.indexOf(status) : order.length);
  // A command on an escalated ticket, or on one that is not ours, asks for development work.
  const rank = ({ status }: Job): number =>
    placeOf(status === null || status === 'escalated' ? 'inDevelopment' : status);
  return (a, b) =>
    Number(a.isSpare ?? false) - Number(b.isSpare ?? false) ||
    rank(a) - rank(b) ||
    a.priority - b.priority ||
    a.createdAt - b.createdAt ||
    a.key.localeCompare(b.key, 'en', { numeric: true });
}

export function jobOf({ id, key, priority, createdAt, planning, position }: Run): Job {
  return { id, key, priority, createdAt, lane: planning.lane, status: position.seen.status };
}
