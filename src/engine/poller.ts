import type { Agenda } from './agenda.ts';
import type { Interruptions } from './interruptions.ts';
import type { QueryMatches } from './query-matches.ts';
import type { Engine } from './setup.ts';
import { jobFor, triage } from './triage.ts';
import type { Watcher } from './watcher.ts';

/** A tracker's search index lags its writes, so each poll reaches back past the last one. */
const OVERLAP_MS = 2 * 60_000;

/** A sweep of everything in scope catches what lagged for longer. It is kept to a tenth of all requests. */
const FEWEST_POLLS_PER_SWEEP = 120;
const TICKETS_PER_POLL_SAVED = 5;

interface Parts {
  agenda: Agenda;
  matches: QueryMatches;
  watcher: Watcher;
  interruptions: Interruptions;
}

/** Asks the tracker what has changed, and puts it on the agenda. */
export class Poller {
  readonly #engine: Engine;
  readonly #parts: Parts;
  /** The revisions in the last answer that were acted on, since the overlap shows each many times. */
  #handled = new Map<string, string>();
  #lastPollAt: number | null = null;
  #pollsUntilSweep = 0;

  constructor(engine: Engine, parts: Parts) {
    this.#engine = engine;
    this.#parts = parts;
  }

  sweepNext(): void {
    this.#pollsUntilSweep = 0;
  }

  /** After a full search, gives the ids of the unfinished runs that it did not show. */
  async poll(): Promise<string[] | null> {
    const { store, clock, setup } = this.#engine;
    const { agenda, matches, watcher, interruptions } = this.#parts;
    const { tracker, rules, redact } = setup();
    const now = clock.now();
    // After the clock is put back, there is no telling how long ago the last poll was.
    const sinceMs =
      this.#lastPollAt === null || this.#lastPollAt > now || this.#pollsUntilSweep <= 0
        ? null
        : now - this.#lastPollAt;
    if (sinceMs === null) matches.forgetAll();
    const absent = sinceMs === null ? new Set(await store.unfinishedIds()) : null;
    interruptions.repeat();

    const handled = new Map<string, string>();
    let count = 0;
    for await (const { result, run, reason } of triage(
      tracker.search(sinceMs === null ? null : sinceMs + OVERLAP_MS),
      store,
      now,
    )) {
      count++;
      const { id, revision } = result;
      absent?.delete(id);
      if (reason !== null || (run && run.need !== 'rest')) matches.found(result);
      if (reason === null && !run) agenda.drop(id);
      if (reason === null && !watcher.isAwaited(id)) continue;
      handled.set(id, revision);
      if (this.#handled.get(id) === revision) continue;
      watcher.progressed(id);
      if (reason === null) continue;
      agenda.changed({ ...jobFor(result, rules.lanes), summary: redact(result.summary) });
      interruptions.changed(result);
    }

    this.#handled = handled;
    this.#lastPollAt = now;
    this.#pollsUntilSweep =
      sinceMs === null
        ? Math.max(FEWEST_POLLS_PER_SWEEP, count / TICKETS_PER_POLL_SAVED)
        : this.#pollsUntilSweep - 1;
    return absent && [...absent];
  }
}
