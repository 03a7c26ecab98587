import type { Job } from '../run/priority.ts';

export type Worker = (job: Job, slot: number) => Promise<void>;

/** Hands each due ticket to a free slot, the most urgent first and never one ticket twice at once. */
export interface Dispatcher {
  start(worker: Worker): Promise<void>;
  /** Replaces what is waiting for a slot. */
  offer(jobs: Job[]): Promise<void>;
  /** Takes no more jobs, and resolves when the running ones have ended. */
  stop(): Promise<void>;
}
