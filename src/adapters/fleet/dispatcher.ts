import { randomUUID } from 'node:crypto';
import { NamedLocks } from '../../basics/named-locks.ts';
import type { Dispatcher, Worker } from '../../ports/dispatcher.ts';
import { byUrgency, type Job } from '../../run/priority.ts';
import type { Status } from '../../run/status.ts';
import { CHANGED, errorOf, priorityOf, type Order, type Outcome } from './messages.ts';
import type { Queue } from './queue.ts';
import type { Session } from './session.ts';

interface PendingOrder extends Order {
  /** False while a worker still holds an earlier leader's order for the ticket. */
  isSent: boolean;
  resolve(): void;
  reject(error: unknown): void;
}

/**
 * The leader's dispatcher. Every due ticket goes to the queue at once, and the queue finds it a slot. To the engine,
 * its job runs from then until its outcome comes back.
 */
export class FleetDispatcher implements Dispatcher {
  readonly #queue: Queue;
  readonly #session: Session;
  readonly #order: () => Status[];
  readonly #running = new Map<string, Promise<void>>();
  readonly #pending = new Map<string, PendingOrder>();
  readonly #locks = new NamedLocks();
  #offered = new Map<string, Job>();
  #worker: Worker | null = null;

  constructor(queue: Queue, session: Session, order: () => Status[]) {
    this.#queue = queue;
    this.#session = session;
    this.#order = order;
  }

  /** Queued, or taken by a worker. */
  get jobs(): Job[] {
    return [...this.#pending.values()].map(({ job }) => job);
  }

  async start(worker: Worker): Promise<void> {
    this.#worker = worker;
  }

  async offer(jobs: Job[]): Promise<void> {
    this.#offered = new Map(jobs.toSorted(byUrgency(this.#order())).map((job) => [job.id, job]));
    for (const id of this.#offered.keys()) this.#begin(id);
  }

  /** Orders stay in the queue, for the next leader to find. */
  async stop(): Promise<void> {
    this.#worker = null;
    for (const pending of this.#pending.values()) pending.reject(new Error('This worker no longer leads.'));
    await Promise.all(this.#running.values());
  }

  /** Asks any worker to reconcile the ticket. */
  reconcile(job: Job): Promise<void> {
    return new Promise<void>((resolve, reject) => {
      const pending = { token: randomUUID(), job, isSent: false, resolve, reject };
      this.#pending.set(job.id, pending);
      this.#withLock(() => this.#send(pending)).catch(reject);
    }).finally(() => this.#pending.delete(job.id));
  }

  /** A ticket that still waits is offered anew, with its new rank and lane. One that is taken is its worker's to check. */
  changed(id: string): Promise<void> {
    return this.#withLock(async () => {
      if (await this.#queue.withdraw(this.#session, id)) this.#pending.get(id)?.resolve();
      else await this.#session.notify(CHANGED, id);
    });
  }

  /** Ends the jobs that workers have finished or lost. */
  collect(): Promise<void> {
    return this.#withLock(async () => {
      for (const outcome of await this.#queue.outcomes(this.#session)) await this.#takeIn(outcome);
    });
  }

  #begin(id: string): void {
    const job = this.#offered.get(id);
    if (!job || !this.#worker || this.#running.has(id)) return;
    this.#offered.delete(id);
    const ended = this.#worker(job, 0).finally(() => {
      this.#running.delete(id);
      this.#begin(id);
    });
    this.#running.set(id, ended);
  }

  async #takeIn({ token, job, ending }: Outcome): Promise<void> {
    const pending = this.#pending.get(job.id);
    if (!pending) return;
    if (token !== pending.token) return pending.isSent ? undefined : this.#send(pending);
    switch (ending.kind) {
      case 'done':
        return pending.resolve();
      case 'postponed':
        return pending.reject(errorOf(ending));
      case 'elsewhere':
        pending.job = { ...job, lane: ending.lane };
        return this.#send(pending);
    }
  }

  async #send(pending: PendingOrder): Promise<void> {
    const { token, job } = pending;
    await this.#queue.withdraw(this.#session, job.id);
    pending.isSent = await this.#queue.send(this.#session, { token, job }, priorityOf(job, this.#order()));
    // The ticket may have changed while nobody led.
    if (!pending.isSent) await this.#session.notify(CHANGED, job.id);
  }

  #withLock(work: () => Promise<void>): Promise<void> {
    return this.#locks.take('queue', this.#session.signal, work);
  }
}
