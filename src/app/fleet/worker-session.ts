import type { PostgresStore } from '../../adapters/fleet/postgres-store.ts';
import type { Queue } from '../../adapters/fleet/queue.ts';
import type { Session } from '../../adapters/fleet/session.ts';
import { systemClock } from '../../adapters/system-clock.ts';
import type { Instance } from '../instance.ts';

const LONGEST_TICK_MS = 1000;

/** A worker's time on one session with the database. Nothing that it holds outlasts this. */
export interface WorkerSession {
  instance: Instance;
  store: PostgresStore;
  queue: Queue;
  session: Session;
  /** Null for all. */
  lanes: string[] | null;
  /** Aborts when the session is lost or the worker stops. */
  signal: AbortSignal;
}

/** The time between polls of the queue. */
export function tick({ engine }: Instance, signal: AbortSignal): Promise<void> {
  return systemClock.sleep(Math.min(engine.setup().pollIntervalMs, LONGEST_TICK_MS), signal);
}
