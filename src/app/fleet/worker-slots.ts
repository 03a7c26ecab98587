import pRetry from 'p-retry';
import { endingAfter, type Ending } from '../../adapters/fleet/messages.ts';
import type { Taken } from '../../adapters/fleet/queue.ts';
import { messageOf } from '../../basics/errors.ts';
import { NamedLocks } from '../../basics/named-locks.ts';
import { ClaimedJob, unservedLanes } from './claimed-job.ts';
import { tick, type WorkerSession } from './worker-session.ts';

/** This worker's slots, filled from the queue. */
export class WorkerSlots {
  readonly #worker: WorkerSession;
  readonly #held = new Map<ClaimedJob, Promise<void>>();
  /** A job that has lost its lease may not yet have left the ticket's worktree. */
  readonly #worktrees = new NamedLocks();
  #woken = new AbortController();

  constructor(worker: WorkerSession) {
    this.#worker = worker;
  }

  get claimedJobs(): ClaimedJob[] {
    return [...this.#held.keys()];
  }

  /** Polls the queue now, since there may be an order, or room for one. */
  wake(): void {
    this.#woken.abort();
  }

  /** Until the session ends, or `isDone` says so while there is nothing to do. It returns with no job running. */
  async work(isDone: () => boolean): Promise<void> {
    const { instance, session, signal } = this.#worker;
    try {
      while (!signal.aborted) {
        this.#woken = new AbortController();
        await this.#fill();
        if (this.#held.size === 0 && isDone()) return;
        await tick(instance, AbortSignal.any([signal, this.#woken.signal]));
      }
    } catch (error) {
      session.end(error);
    } finally {
      await Promise.all(this.#held.values());
    }
  }

  async #fill(): Promise<void> {
    const { instance, queue, signal } = this.#worker;
    const { concurrency, lanes } = instance.assembly().loaded.config;
    const laneLimits = Object.fromEntries(
      Object.entries(lanes).flatMap(([name, lane]) => (lane.concurrency ? [[name, lane.concurrency]] : [])),
    );
    while (this.#held.size < concurrency && !signal.aborted) {
      const taken = await queue.take({ unserved: unservedLanes(this.#worker), laneLimits });
      if (!taken) return;
      let slot = 0;
      while (this.claimedJobs.some((job) => job.slot.number === slot)) slot++;
      const claimed = new ClaimedJob(this.#worker, taken, slot);
      const ended = this.#carryOut(claimed).finally(() => {
        this.#held.delete(claimed);
        this.wake();
      });
      this.#held.set(claimed, ended);
    }
  }

  async #carryOut(claimed: ClaimedJob): Promise<void> {
    const { instance, signal } = this.#worker;
    const ending = await this.#worktrees
      .take(claimed.taken.job.id, signal, () => claimed.run())
      .then(
        (): Ending => ({ kind: 'done' }),
        (error: unknown) => endingAfter(error, instance.engine.setup().redact),
      );
    await this.#settle(claimed.taken, ending);
  }

  /** After a lease there is no need to go on trying, since pg-boss then takes the order back by itself. */
  async #settle(taken: Taken, ending: Ending): Promise<void> {
    const { instance, queue, store } = this.#worker;
    const { signal, log } = instance.engine;
    await pRetry(() => queue.settle(taken, ending), {
      factor: 1,
      retries: Infinity,
      maxRetryTime: store.config.lease,
      shouldRetry: () => !signal.aborted,
    }).catch((error: unknown) =>
      log.warn({ ticket: taken.job.key, reason: messageOf(error) }, 'ticket not handed back'),
    );
  }
}
