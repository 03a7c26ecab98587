import type { Dispatcher, Worker } from '../ports/dispatcher.ts';
import { byUrgency, type Job } from '../run/priority.ts';
import type { Setup } from './setup.ts';

type Limits = Pick<Setup, 'concurrency' | 'laneConcurrency' | 'order'>;

/** The dispatcher of a single machine. */
export class Slots implements Dispatcher {
  readonly #limits: () => Limits;
  readonly #taken = new Map<number, { job: Job; ended: Promise<void> }>();
  #queue: Job[] = [];
  #worker: Worker | null = null;

  constructor(limits: () => Limits) {
    this.#limits = limits;
  }

  async start(worker: Worker): Promise<void> {
    this.#worker = worker;
  }

  async offer(jobs: Job[]): Promise<void> {
    this.#queue = jobs.toSorted(byUrgency(this.#limits().order));
    this.#fill();
  }

  async stop(): Promise<void> {
    this.#worker = null;
    await Promise.all([...this.#taken.values()].map(({ ended }) => ended));
  }

  #fill(): void {
    while (this.#worker && this.#taken.size < this.#limits().concurrency) {
      const job = this.#queue.find((candidate) => this.#hasRoomFor(candidate));
      if (!job) return;
      this.#queue.splice(this.#queue.indexOf(job), 1);
      let slot = 0;
      while (this.#taken.has(slot)) slot++;
      const ended = this.#worker(job, slot).finally(() => {
        this.#taken.delete(slot);
        this.#fill();
      });
      this.#taken.set(slot, { job, ended });
    }
  }

  #hasRoomFor({ id, lane }: Job): boolean {
    const running = [...this.#taken.values()].map(({ job }) => job);
    if (running.some((job) => job.id === id)) return false;
    return (
      lane === null ||
      running.filter((job) => job.lane === lane).length < this.#limits().laneConcurrency(lane)
    );
  }
}
