import { backoffMs, predatesClockChange } from '../basics/backoff.ts';
import { ServiceError } from '../basics/errors.ts';
import type { Job } from '../run/priority.ts';
import { startOfDay } from '../run/spend.ts';
import { OutsideQuery } from './query-matches.ts';
import type { Slot } from './run-step.ts';
import type { Engine } from './setup.ts';

/** What the store does not know of the queue. */
export interface Outlook {
  /** Ids of the tickets that hold a slot. */
  working: string[];
  /** Tickets that have changed, or are waiting out an outage until `notBefore`. */
  noticed: (Job & { notBefore: number })[];
}

interface Postponement {
  failures: number;
  since: number;
  until: number;
  isOutsideQuery: boolean;
}

/** A ticket with something to do, and what keeps it from a slot, if anything does. */
export interface Candidate {
  job: Job;
  heldBackBy: 'pause' | 'ceiling' | 'back-off' | null;
}

/** Which tickets are due, being reconciled, or waiting out an outage. Losing this state costs only time. */
export class Agenda {
  readonly #engine: Engine;
  readonly #retries: boolean;
  readonly #changed = new Map<string, Job>();
  readonly #slots = new Map<string, Slot & Pick<Job, 'lane'>>();
  readonly #spare = new Map<string, Job>();
  readonly #postponed = new Map<string, Postponement>();
  /** When set, a back-off that has not passed by this time is left for another day. */
  readonly #horizon: number;

  constructor(engine: Engine, { retries }: { retries: boolean }) {
    this.#engine = engine;
    this.#retries = retries;
    this.#horizon = engine.clock.now();
  }

  get isBusy(): boolean {
    return this.#slots.size > 0;
  }

  get isFull(): boolean {
    return this.#slots.size >= this.#engine.setup().concurrency;
  }

  get outlook(): Outlook {
    const noticed = [...this.#changed.values()].map((job) => ({
      ...job,
      notBefore: this.#postponed.get(job.id)?.until ?? 0,
    }));
    return { working: [...this.#slots.keys()], noticed };
  }

  add(job: Job): void {
    this.#changed.set(job.id, job);
  }

  /** A search shows that the ticket changed. If it had left the query, it is back, and need not wait any longer. */
  changed(job: Job): void {
    this.add(job);
    if (this.#retries && this.#postponed.get(job.id)?.isOutsideQuery) this.#postponed.delete(job.id);
  }

  /** For a ticket that was taken back before any slot read it. */
  drop(id: string): void {
    this.#changed.delete(id);
  }

  slotOf(id: string): Slot | undefined {
    return this.#slots.get(id);
  }

  begin(job: Job, number: number): Slot {
    const slot = { number, onChange: null, lane: job.lane, isSpare: job.isSpare };
    this.#spare.delete(job.id);
    this.#changed.delete(job.id);
    this.#slots.set(job.id, slot);
    return slot;
  }

  end(job: Job, { wantsSpare }: { wantsSpare: boolean }): void {
    if (wantsSpare) this.#spare.set(job.id, { ...job, isSpare: true });
    this.#slots.delete(job.id);
    this.#postponed.delete(job.id);
  }

  postpone(job: Job, error: unknown): void {
    const failures = (this.#postponed.get(job.id)?.failures ?? 0) + 1;
    const askedMs = error instanceof ServiceError ? (error.retryAfterMs ?? 0) : 0;
    const waitMs = Math.max(askedMs, backoffMs(failures, this.#engine.setup().pollIntervalMs));
    const since = this.#engine.clock.now();
    this.#postponed.set(job.id, {
      failures,
      since,
      until: since + waitMs,
      isOutsideQuery: error instanceof OutsideQuery,
    });
    this.#slots.delete(job.id);
    this.#changed.set(job.id, { ...job, isSpare: false });
  }

  /** Only tickets with something to do now, or with use for a spare slot. */
  async due(): Promise<Job[]> {
    const candidates = await this.candidates();
    const others = new Set(candidates.map(({ job }) => job.id));
    const spare = [...this.#spare.values()].filter(({ id }) => !others.has(id));
    return [
      ...candidates.filter(({ heldBackBy }) => heldBackBy === null).map(({ job }) => job),
      ...(spare.length > 0 && !(await this.#engine.store.isPaused()) ? spare : []),
    ];
  }

  /** For each of these jobs that has no slot, cancels one `meanwhile` step that is using one. */
  makeRoomFor(jobs: Job[]): void {
    const slots = [...this.#slots.values()];
    const spare = slots.filter(({ giveWay }) => giveWay);
    const { laneConcurrency } = this.#engine.setup();
    for (const { id, lane, isSpare } of jobs) {
      if (spare.length === 0) return;
      if (isSpare || this.#slots.has(id)) continue;
      const isLaneFull =
        lane !== null && slots.filter((slot) => slot.lane === lane).length >= laneConcurrency(lane);
      const at = spare.findIndex((slot) => !isLaneFull || slot.lane === lane);
      if (at >= 0) spare.splice(at, 1)[0]?.giveWay?.();
    }
  }

  async candidates(): Promise<Candidate[]> {
    const { store, clock, setup } = this.#engine;
    const isPaused = await store.isPaused();
    const now = clock.now();
    const backedOffUntil = this.#retries ? now : this.#horizon;
    const dayIsSpent = (await store.spendSince(startOfDay(now))).usd >= setup().dayUsd;
    const unfinished = await store.unsettled('work');
    const backingOff = new Set(
      unfinished
        .filter(
          ({ notBefore }) =>
            notBefore > backedOffUntil && !predatesClockChange(notBefore, now, setup().pollIntervalMs),
        )
        .map(({ id }) => id),
    );
    const obstacleTo = (job: Job): Candidate['heldBackBy'] => {
      if (isPaused) return 'pause';
      // People's changes are read even during a back-off, since they may end it.
      if (this.#isPostponed(job, now) || (backingOff.has(job.id) && !this.#changed.has(job.id)))
        return 'back-off';
      return dayIsSpent && isNewWork(job) ? 'ceiling' : null;
    };
    const jobs = new Map<string, Job>([...unfinished.map((run) => [run.id, run] as const), ...this.#changed]);
    return [...jobs.values()]
      .filter(({ id }) => !this.#slots.has(id))
      .map((job) => ({ job, heldBackBy: obstacleTo(job) }));
  }

  /** A clock that is put back ends the wait, which would otherwise grow by as much. */
  #isPostponed({ id }: Job, now: number): boolean {
    const wait = this.#postponed.get(id);
    return wait !== undefined && (!this.#retries || (wait.since <= now && now < wait.until));
  }
}

/** Work that does not start once the daily cost limit is reached. Work in progress stops at its next agent call. */
export function isNewWork({ status }: Job): boolean {
  return status === 'readyForPlanning' || status === 'planApproved';
}
