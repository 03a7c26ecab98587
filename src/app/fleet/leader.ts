import { FleetDispatcher } from '../../adapters/fleet/dispatcher.ts';
import type { Outlook } from '../../engine/agenda.ts';
import { Daemon } from '../../engine/daemon.ts';
import type { Slot } from '../../engine/run-step.ts';
import type { Job } from '../../run/priority.ts';
import { tick, type WorkerSession } from './worker-session.ts';

/** The ordinary daemon, with its jobs run by the fleet. What it remembers is lost with it, which costs only time. */
export class Leader {
  readonly daemon: Daemon;
  readonly #worker: WorkerSession;
  readonly #dispatcher: FleetDispatcher;
  #settled = new AbortController();

  constructor(worker: WorkerSession, { once }: { once: boolean }) {
    const { instance, queue, session, signal } = worker;
    const dispatcher = new FleetDispatcher(queue, session, () => instance.engine.setup().order);
    // Nothing is prepared in a spare slot, since another worker may build the ticket.
    const reconcileJob = async (job: Job, slot: Slot): Promise<boolean> => {
      slot.onChange = () => dispatcher.changed(job.id);
      await dispatcher.reconcile(job);
      return false;
    };
    this.daemon = new Daemon({ ...instance.engine, signal }, dispatcher, { once, reconcileJob });
    this.#dispatcher = dispatcher;
    this.#worker = worker;
  }

  get noticed(): Outlook['noticed'] {
    return [
      ...this.daemon.outlook.noticed,
      ...this.#dispatcher.jobs.map((job) => ({ ...job, notBefore: 0 })),
    ];
  }

  /** A worker has finished an order. */
  collectNow(): void {
    this.#settled.abort();
  }

  async run(): Promise<void> {
    const ended = new AbortController();
    const collecting = this.#collect(ended.signal).catch((error: unknown) => this.#worker.session.end(error));
    try {
      await this.daemon.run();
    } finally {
      ended.abort();
      await collecting;
    }
  }

  async #collect(signal: AbortSignal): Promise<void> {
    while (!signal.aborted) {
      this.#settled = new AbortController();
      await this.#dispatcher.collect();
      await tick(this.#worker.instance, AbortSignal.any([signal, this.#settled.signal]));
    }
  }
}
