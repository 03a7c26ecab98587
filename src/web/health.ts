import type { Instance } from '../app/instance.ts';
import type { Polls } from '../app/monitor.ts';
import { messageOf } from '../basics/errors.ts';

const POLLS_MISSED = 3;
/** A poll that has not failed may only be slow: a sweep of a large project, or a wait on a rate limit. */
const SLOWEST_POLL_MS = 120_000;

export interface Health {
  /** Null when all is well. Safe to show to anyone. */
  problem: string | null;
  /** Names services and paths, so it is for operators only. */
  cause: string | null;
}

export function pollsHaveStopped(polls: Polls, pollIntervalMs: number, now: number): boolean {
  const { startedAt, succeededAt, failure } = polls;
  if (succeededAt === null && failure !== null) return true;
  const allowedMs = POLLS_MISSED * pollIntervalMs + (failure === null ? SLOWEST_POLL_MS : 0);
  return now - (succeededAt ?? startedAt) > allowedMs;
}

export async function healthOf({ engine, assembly }: Instance): Promise<Health> {
  const { polls } = assembly().monitor;
  const { pollIntervalMs, redact } = engine.setup();
  try {
    await engine.store.isPaused();
  } catch (error) {
    return { problem: 'The database cannot be read.', cause: redact(messageOf(error)) };
  }
  return pollsHaveStopped(polls, pollIntervalMs, engine.clock.now())
    ? {
        problem: 'Polls of the tracker are not succeeding.',
        cause: redact(polls.failure ?? 'It does not answer.'),
      }
    : { problem: null, cause: null };
}
