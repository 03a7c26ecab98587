import {
  leaseCheckedAlerts,
  leaseCheckedForge,
  leaseCheckedRepositories,
  leaseCheckedTracker,
} from '../../adapters/fleet/lease-checks.ts';
import { OtherLane } from '../../adapters/fleet/messages.ts';
import type { Taken } from '../../adapters/fleet/queue.ts';
import { UnpushedWork } from '../../adapters/fleet/unpushed-work.ts';
import { WorkTransfer } from '../../adapters/fleet/work-transfer.ts';
import { messageOf, NotNow } from '../../basics/errors.ts';
import { overriding } from '../../basics/overriding.ts';
import { isNewWork } from '../../engine/agenda.ts';
import { QueryMatches } from '../../engine/query-matches.ts';
import { reconcile } from '../../engine/reconcile.ts';
import type { Slot } from '../../engine/run-step.ts';
import type { Engine, Setup } from '../../engine/setup.ts';
import { StaleLease, type Store } from '../../ports/store.ts';
import { startOfDay } from '../../run/spend.ts';
import type { Steps } from '../../ports/steps.ts';
import type { Assembly } from '../assembly.ts';
import type { WorkerSession } from './worker-session.ts';

export function unservedLanes({ instance, lanes }: WorkerSession): string[] {
  return instance.engine.setup().rules.lanes.filter((lane) => lanes !== null && !lanes.includes(lane));
}

/** An order that this worker has taken: the ordinary reconciler, with adapters that check its lease. */
export class ClaimedJob {
  readonly taken: Taken;
  readonly slot: Slot;
  readonly #worker: WorkerSession;
  readonly #ended = new AbortController();
  #hasUnreadChange = false;

  constructor(worker: WorkerSession, taken: Taken, slot: number) {
    this.#worker = worker;
    this.taken = taken;
    this.slot = { number: slot, onChange: null };
  }

  async run(): Promise<void> {
    const { signal } = this.#worker;
    const end = (): void => this.#ended.abort(signal.reason);
    signal.throwIfAborted();
    signal.addEventListener('abort', end);
    try {
      await this.#requireStillDue();
      await reconcile(this.#engine(), new QueryMatches(), this.taken.job.id, this.slot);
    } finally {
      signal.removeEventListener('abort', end);
    }
  }

  /** The leader has seen the ticket change. If it cannot be read now, it is read at the next heartbeat. */
  async changed(): Promise<void> {
    this.#hasUnreadChange = false;
    await this.slot.onChange?.().catch((error: unknown) => {
      this.#hasUnreadChange = true;
      const fields = { ticket: this.taken.job.key, reason: messageOf(error) };
      this.#worker.instance.engine.log.warn(fields, 'could not read a changed ticket');
    });
  }

  async beat(): Promise<void> {
    if (this.#hasUnreadChange) void this.changed();
    await this.#renew();
  }

  async #renew(): Promise<void> {
    const { queue, session } = this.#worker;
    if (await queue.renew(session, this.taken)) return;
    this.#ended.abort(new StaleLease(`This worker's lease on ${this.taken.job.key} has run out.`));
  }

  /** An order may have waited in the queue since before a pause, or before the day's money ran out. */
  async #requireStillDue(): Promise<void> {
    const { store, clock, setup } = this.#worker.instance.engine;
    if (await store.isPaused()) throw new NotNow('Lanekeeper is paused.');
    if (isNewWork(this.taken.job) && (await store.spendSince(startOfDay(clock.now()))).usd >= setup().dayUsd)
      throw new NotNow("The day's ceiling (limits.dayUsd) is reached.");
  }

  #engine(): Engine {
    const { instance, session } = this.#worker;
    const { lease } = this.taken;
    const { signal } = this.#ended;
    const transfer = new WorkTransfer(new UnpushedWork(this.#worker.store.db, lease));
    const receipts = transfer.receipts();
    const store = overriding<Store>(instance.engine.store, {
      claim: async () => lease,
      // On the session, so that whoever has lost the lock has also lost the right to write.
      withLock: session.withLock.bind(session),
    });
    const checkLease = async (): Promise<void> => {
      await this.#renew();
      signal.throwIfAborted();
    };

    const setupFrom = ({ services, loaded, setupOver }: Assembly): Setup => {
      const forge = leaseCheckedForge(services.forge, checkLease);
      const repositories = transfer.repositories(
        leaseCheckedRepositories(services.repositories, checkLease),
        loaded,
      );
      const tracker = leaseCheckedTracker(services.tracker, checkLease);
      const setup = setupOver({ ...services, store, receipts, tracker, forge, repositories });
      return {
        ...setup,
        tracker: leaseCheckedTracker(setup.tracker, checkLease),
        alerts: leaseCheckedAlerts(setup.alerts, checkLease),
        steps: this.#inOurLanes(transfer.steps(setup.steps)),
      };
    };
    const setups = new WeakMap<Assembly, Setup>();
    const setup = (): Setup => {
      const assembly = instance.assembly();
      const current = setups.get(assembly) ?? setupFrom(assembly);
      setups.set(assembly, current);
      return current;
    };
    return { ...instance.engine, signal, store, receipts, setup };
  }

  /** An order's lane comes from the ticket's labels, and the run's may prove to be another. */
  #inOurLanes(steps: Steps): Steps {
    return overriding(steps, {
      run: async (name, input) => {
        const { lane } = input.run.planning;
        if (lane !== null && unservedLanes(this.#worker).includes(lane)) throw new OtherLane(lane);
        return steps.run(name, input);
      },
    });
  }
}
