import { backoffMs } from '../basics/backoff.ts';
import { isOutage, messageOf, ServiceError } from '../basics/errors.ts';
import type { Dispatcher } from '../ports/dispatcher.ts';
import type { Job } from '../run/priority.ts';
import { checkAbsent } from './absent.ts';
import { Agenda, type Candidate, type Outlook } from './agenda.ts';
import { Interruptions } from './interruptions.ts';
import { Poller } from './poller.ts';
import { QueryMatches } from './query-matches.ts';
import { reconcile } from './reconcile.ts';
import type { Slot } from './run-step.ts';
import type { Engine } from './setup.ts';
import { Watcher } from './watcher.ts';

/** Gives whether the ticket has use for a spare slot. */
type Reconcile = (job: Job, slot: Slot) => Promise<boolean>;

/** The loop: poll, check what runs wait on, and offer what is due to the free slots. */
export class Daemon {
  readonly #engine: Engine;
  readonly #dispatcher: Dispatcher;
  readonly #once: boolean;
  readonly #reconcile: Reconcile;
  readonly #matches = new QueryMatches();
  readonly #agenda: Agenda;
  readonly #watcher: Watcher;
  readonly #interruptions: Interruptions;
  readonly #poller: Poller;
  #alarm = new AbortController();
  #jobsEnded = 0;
  #fatal: unknown = null;

  /**
   * With `once`, it ends when nothing is due, and leaves back-offs and timed waits for later. With `reconcileJob`, tickets
   * are reconciled somewhere else.
   */
  constructor(
    engine: Engine,
    dispatcher: Dispatcher,
    { once, reconcileJob }: { once: boolean; reconcileJob?: Reconcile },
  ) {
    this.#engine = engine;
    this.#dispatcher = dispatcher;
    this.#once = once;
    this.#reconcile = reconcileJob ?? (({ id }, slot) => reconcile(engine, this.#matches, id, slot));
    this.#agenda = new Agenda(engine, { retries: !once });
    this.#watcher = new Watcher(engine, this.#agenda, { repeats: !once });
    this.#interruptions = new Interruptions(engine, this.#agenda);
    this.#poller = new Poller(engine, {
      agenda: this.#agenda,
      matches: this.#matches,
      watcher: this.#watcher,
      interruptions: this.#interruptions,
    });
  }

  get outlook(): Outlook {
    return this.#agenda.outlook;
  }

  /** Polls without waiting out the interval. With `sweep`, it searches all that the query matches. */
  wake({ sweep = false } = {}): void {
    if (sweep) this.#poller.sweepNext();
    this.#alarm.abort();
  }

  async run(): Promise<void> {
    const { signal } = this.#engine;
    const wake = (): void => this.wake();
    signal.addEventListener('abort', wake);
    await this.#dispatcher.start((job, slot) => this.#work(job, slot));
    try {
      await (this.#once ? this.#untilIdle() : this.#forEver());
    } catch (error) {
      if (!signal.aborted) throw error;
    } finally {
      await this.#dispatcher.stop();
      await this.#interruptions.ended();
      signal.removeEventListener('abort', wake);
    }
    if (this.#fatal !== null && !signal.aborted) throw this.#fatal;
  }

  /** What a single pass would begin with. Nothing is given a slot. */
  async candidates(): Promise<Candidate[]> {
    await this.#survey();
    return this.#agenda.candidates();
  }

  async #survey(): Promise<void> {
    const absent = await this.#poller.poll();
    if (absent) await checkAbsent(this.#engine, this.#agenda, absent);
    await this.#watcher.check();
  }

  async #untilIdle(): Promise<void> {
    const { signal, clock, setup } = this.#engine;
    while (!signal.aborted) {
      this.#alarm = new AbortController();
      const jobsEnded = this.#jobsEnded;
      await this.#survey();
      const offered = await this.#offer();
      if (offered === 0 && !this.#agenda.isBusy && jobsEnded === this.#jobsEnded) return;
      await clock.sleep(setup().pollIntervalMs, this.#alarm.signal);
    }
  }

  async #forEver(): Promise<void> {
    const { signal, clock, setup, log } = this.#engine;
    let failures = 0;
    let watching: Promise<void> | null = null;
    let checking: Promise<void> | null = null;
    while (!signal.aborted) {
      this.#alarm = new AbortController();
      const startedAt = clock.now();
      let waitMs = setup().pollIntervalMs;
      try {
        const absent = await this.#poller.poll();
        // Neither a slow forge nor a ticket that is slow to read must hold up the tracker's polls.
        if (absent) {
          const check = (): Promise<void> => checkAbsent(this.#engine, this.#agenda, absent);
          checking ??= this.#logFailure(check).finally(() => (checking = null));
        }
        watching ??= this.#watch().finally(() => (watching = null));
        await this.#offer();
        failures = 0;
        waitMs -= Math.min(Math.max(clock.now() - startedAt, 0), waitMs / 2);
      } catch (error) {
        if (signal.aborted) break;
        const askedMs = error instanceof ServiceError ? (error.retryAfterMs ?? 0) : 0;
        waitMs = Math.max(askedMs, Math.min(backoffMs(++failures, waitMs), waitMs * 12));
        log.error({ reason: messageOf(error), retryInMs: waitMs }, 'poll failed');
      }
      await clock.sleep(waitMs, this.#alarm.signal);
    }
    await Promise.all([watching, checking]);
  }

  async #watch(): Promise<void> {
    await this.#logFailure(async () => {
      await this.#watcher.check();
      await this.#offer();
    });
  }

  async #offer(): Promise<number> {
    const jobs = this.#engine.signal.aborted ? [] : await this.#agenda.due();
    await this.#dispatcher.offer(jobs);
    this.#agenda.makeRoomFor(jobs);
    return jobs.length;
  }

  async #work(job: Job, number: number): Promise<void> {
    const slot = this.#agenda.begin(job, number);
    try {
      this.#agenda.end(job, { wantsSpare: await this.#reconcile(job, slot) });
      this.#watcher.reconciled(job.id);
    } catch (error) {
      this.#agenda.postpone(job, error);
      if (!this.#engine.signal.aborted) {
        this.#engine.log.warn({ ticket: job.key, reason: messageOf(error) }, 'ticket postponed');
      }
      if (this.#once && endsAPass(error)) this.#fatal ??= error;
    }
    this.#jobsEnded++;
    await this.#logFailure(async () => {
      const offered = await this.#offer();
      if (this.#once && offered === 0) this.wake();
    });
  }

  async #logFailure(work: () => Promise<void>): Promise<void> {
    try {
      await work();
    } catch (error) {
      if (!this.#engine.signal.aborted)
        this.#engine.log.error({ reason: messageOf(error) }, 'scheduling failed');
    }
  }
}

/** A single pass that could not reach the tracker or the store has not done its job. Other outages can wait. */
function endsAPass(error: unknown): boolean {
  return isOutage(error) && (error.service === 'tracker' || error.service === 'store');
}
