import type { Alerts } from '../ports/alerts.ts';
import type { Clock } from '../ports/clock.ts';
import type { Log } from '../ports/log.ts';
import type { Receipts } from '../ports/receipts.ts';
import type { Steps } from '../ports/steps.ts';
import type { Store } from '../ports/store.ts';
import type { Tracker } from '../ports/tracker.ts';
import type { Status } from '../run/status.ts';
import type { Rules } from '../run/steering/rules.ts';

/** All that follows from the config. It is replaced whole when the config changes. */
export interface Setup {
  tracker: Tracker;
  alerts: Alerts;
  steps: Steps;
  rules: Rules;
  redact: (text: string) => string;
  pollIntervalMs: number;
  faultLimit: number;
  dayUsd: number;
  concurrency: number;
  laneConcurrency: (lane: string) => number;
  order: Status[];
}

export interface Engine {
  setup: () => Setup;
  store: Store;
  receipts: Receipts;
  clock: Clock;
  log: Log;
  /** Aborts when the daemon is asked to stop. */
  signal: AbortSignal;
}
