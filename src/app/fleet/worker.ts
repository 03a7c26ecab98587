import { setMaxListeners } from 'node:events';
import { hostname } from 'node:os';
import { CHANGED, QUEUED, SETTLED, WAKE } from '../../adapters/fleet/messages.ts';
import type { PostgresStore } from '../../adapters/fleet/postgres-store.ts';
import type { Queue } from '../../adapters/fleet/queue.ts';
import { beatMs, Session } from '../../adapters/fleet/session.ts';
import { digest } from '../../basics/digest.ts';
import { isOutage, messageOf } from '../../basics/errors.ts';
import type { Outlook } from '../../engine/agenda.ts';
import type { Instance } from '../instance.ts';
import { removeWorktrees } from '../worktrees.ts';
import { Leader } from './leader.ts';
import { tick, type WorkerSession } from './worker-session.ts';
import { WorkerSlots } from './worker-slots.ts';

const REMOVE_WORKTREES_EVERY_MS = 10 * 60_000;

export interface WorkerOptions {
  once: boolean;
  lanes: string[] | null;
}

/** One member of a fleet. It takes orders, and leads as well when nobody else does. */
export class FleetWorker {
  readonly #parts: Pick<WorkerSession, 'instance' | 'store' | 'queue'>;
  readonly #options: WorkerOptions;
  readonly #id: string;
  #current: { session: Session; slots: WorkerSlots } | null = null;
  #leader: Leader | null = null;
  #working: string[] = [];

  constructor(parts: { instance: Instance; store: PostgresStore; queue: Queue }, options: WorkerOptions) {
    this.#parts = parts;
    this.#options = options;
    this.#id = digest([hostname(), parts.instance.assembly().loaded.config.stateDir]);
  }

  get outlook(): Outlook {
    const working = this.#working;
    return { working, noticed: this.#leader?.noticed.filter(({ id }) => !working.includes(id)) ?? [] };
  }

  /** A wake that is lost costs one poll interval. */
  wake({ sweep = false } = {}): void {
    this.#current?.session.notify(WAKE, sweep ? 'sweep' : '').catch(() => undefined);
  }

  async run(): Promise<void> {
    const stopped = new AbortController();
    const removing = this.#keepRemovingWorktrees(stopped.signal);
    try {
      await this.#workInSessions();
    } finally {
      stopped.abort();
      await removing;
      // Failing that, the report lapses by itself.
      await this.#parts.store.report(this.#id, null).catch(() => undefined);
    }
  }

  async #workInSessions(): Promise<void> {
    const { instance, store } = this.#parts;
    const { signal, log, clock } = instance.engine;
    while (!signal.aborted) {
      try {
        return await Session.during(store.config, (session) => this.#workInSession(session));
      } catch (error) {
        if (signal.aborted) return;
        if (this.#options.once || !isOutage(error)) throw error;
        instance.assembly().monitor.polls.failure = error.message;
        log.error({ reason: error.message }, 'waiting for the database');
        await clock.sleep(beatMs(store.config), signal);
      }
    }
  }

  async #workInSession(session: Session): Promise<void> {
    const { once, lanes } = this.#options;
    const over = new AbortController();
    const signal = AbortSignal.any([this.#parts.instance.engine.signal, session.signal, over.signal]);
    setMaxListeners(0, signal);
    const worker = { ...this.#parts, session, lanes, signal };
    const slots = new WorkerSlots(worker);
    await session.subscribe(WAKE, (kind) => this.#leader?.daemon.wake({ sweep: kind === 'sweep' }));
    await session.subscribe(QUEUED, () => slots.wake());
    await session.subscribe(SETTLED, () => this.#leader?.collectNow());
    await session.subscribe(CHANGED, (id) => {
      for (const claimed of slots.claimedJobs) if (claimed.taken.job.id === id) void claimed.changed();
    });

    this.#current = { session, slots };
    const fail = (error: unknown): void => session.end(error);
    let isLeadOver = false;
    const leading = this.#lead(worker).then(() => (isLeadOver = true), fail);
    const beating = this.#keepBeating(worker, slots).catch(fail);
    await slots.work(() => once && isLeadOver);
    over.abort();
    await Promise.all([leading, beating]);
    this.#current = null;
    session.signal.throwIfAborted();
  }

  /** With `--once`, a worker that finds another leader only helps with what is queued. */
  async #lead(worker: WorkerSession): Promise<void> {
    const { instance, session, signal } = worker;
    while (!(await session.tryLock('leader'))) {
      if (this.#options.once) return;
      await tick(instance, signal);
      if (signal.aborted) return;
    }
    instance.engine.log.info({}, 'leading');
    this.#leader = new Leader(worker, this.#options);
    await this.#leader.run().finally(() => (this.#leader = null));
  }

  async #keepBeating({ instance, store, lanes, signal }: WorkerSession, slots: WorkerSlots): Promise<void> {
    const { clock } = instance.engine;
    while (!signal.aborted) {
      for (const claimed of slots.claimedJobs) await claimed.beat();
      const { loaded, monitor } = instance.assembly();
      await store.report(this.#id, {
        name: `${hostname()}:${process.pid}`,
        leads: this.#leader !== null,
        lanes,
        slots: loaded.config.concurrency,
        tickets: slots.claimedJobs.map(({ taken: { job } }) => ({ id: job.id, key: job.key })),
        activities: monitor.activities.all,
      });
      if (loaded.config.http)
        this.#working = (await store.workers()).flatMap(({ tickets }) => tickets.map(({ id }) => id));
      // A worker that does not poll is healthy for as long as it reaches the database.
      if (!this.#leader) Object.assign(monitor.polls, { succeededAt: clock.now(), failure: null });
      await clock.sleep(beatMs(store.config), signal);
    }
  }

  async #keepRemovingWorktrees(signal: AbortSignal): Promise<void> {
    const { instance } = this.#parts;
    const claimedIds = (): string[] =>
      this.#current?.slots.claimedJobs.map(({ taken }) => taken.job.id) ?? [];
    while (!signal.aborted) {
      // The worker that finishes a run cannot reach the worktrees that other workers made for it.
      await removeWorktrees(
        instance,
        ({ id, position }) => position.state === 'finished' && !claimedIds().includes(id),
      ).catch((error: unknown) =>
        instance.engine.log.warn({ reason: messageOf(error) }, 'old worktrees not removed'),
      );
      await instance.engine.clock.sleep(REMOVE_WORKTREES_EVERY_MS, signal);
    }
  }
}
