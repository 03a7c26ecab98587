import { sql } from 'kysely';
import { fromKysely, PgBoss, type JobAttempt } from 'pg-boss';
import { messageOf } from '../../basics/errors.ts';
import type { Log } from '../../ports/log.ts';
import type { Lease } from '../../ports/store.ts';
import { claimIn } from '../store/sql-store.ts';
import { connectionTo } from './dialect.ts';
import { explained } from './faults.ts';
import { Order, Outcome, QUEUED, SETTLED, type Ending } from './messages.ts';
import type { PostgresStore } from './postgres-store.ts';
import { beatMs, type Session } from './session.ts';

const ORDERS = 'lanekeeper-orders';
const OUTCOMES = 'lanekeeper-outcomes';
const DAY_SECONDS = 86_400;
const UNLIMITED = 1_000_000;

/** An order that a worker has taken, with the right to write its run. */
export interface Taken extends Order {
  attempt: JobAttempt;
  lease: Lease;
}

export interface Capacity {
  /** Lanes that this worker leaves to others. */
  unserved: string[];
  /** Ceilings that hold across the fleet. */
  laneLimits: Record<string, number>;
}

/**
 * Orders go out, and exactly one outcome comes back for each that was taken. The leader's calls go through its
 * session, so that a deposed leader can neither send nor swallow any.
 */
export class Queue {
  readonly #boss: PgBoss;
  readonly #store: PostgresStore;

  private constructor(store: PostgresStore) {
    const seconds = Math.ceil(beatMs(store.config) / 1000);
    this.#store = store;
    this.#boss = new PgBoss({
      ...connectionTo(store.config),
      connectionString: store.config.url,
      max: 1,
      schedule: false,
      superviseIntervalSeconds: seconds,
      monitorIntervalSeconds: seconds,
    });
  }

  static async start(store: PostgresStore, log: Log): Promise<Queue> {
    const queue = new Queue(store);
    const boss = queue.#boss;
    boss.on('error', (error) => log.warn({ reason: messageOf(error) }, 'queue upkeep failed'));
    // An order may wait for as long as its lane has no worker.
    const retentionSeconds = 3650 * DAY_SECONDS;
    try {
      await boss.start();
      await boss.createQueue(OUTCOMES, { retentionSeconds, retryLimit: 0 });
      // The engine decides when to try again, and a job may run for as long as its worker is alive.
      await boss.createQueue(ORDERS, {
        policy: 'exclusive',
        retryLimit: 0,
        deadLetter: OUTCOMES,
        expireInSeconds: 14 * DAY_SECONDS,
        retentionSeconds,
      });
      // pg-boss reads a queue's settings at first use, where a fault would go unclassified.
      for (const name of [ORDERS, OUTCOMES]) await boss.findJobs(name, { limit: 1 });
      return queue;
    } catch (cause) {
      await queue.stop();
      throw explained(cause);
    }
  }

  stop(): Promise<void> {
    return this.#boss.stop({ graceful: false });
  }

  /** False while a worker holds another order for that ticket. */
  async send(db: Session, order: Order, priority: number): Promise<boolean> {
    const { id, lane } = order.job;
    const sent = await this.#boss.send(ORDERS, order, {
      db,
      priority,
      singletonKey: id,
      heartbeatSeconds: Math.ceil(this.#store.config.lease / 1000),
      ...(lane !== null && { group: { id: lane, tier: lane } }),
    });
    if (sent !== null) await db.notify(QUEUED, '');
    return sent !== null;
  }

  /** True when the ticket had an order that no worker had taken. */
  async withdraw(db: Session, id: string): Promise<boolean> {
    // Unlike a deletion, an update leaves alone a job that has just been taken.
    const { jobs } = await this.#boss.update(ORDERS, undefined, {
      db,
      singletonKey: id,
      startAfter: DAY_SECONDS,
    });
    if (jobs.length > 0) await this.#boss.deleteJob(ORDERS, jobs, { db });
    return jobs.length > 0;
  }

  async outcomes(db: Session): Promise<Outcome[]> {
    const jobs = await this.#boss.fetch(OUTCOMES, { db, batchSize: 1000 });
    if (jobs.length > 0) await this.#boss.deleteJob(OUTCOMES, jobs, { db });
    return jobs.map(({ data }) => Outcome.parse(data));
  }

  /** The lease is claimed in the same transaction, so a worker that freezes here cannot claim it later. */
  take({ unserved, laneLimits }: Capacity): Promise<Taken | null> {
    return this.#store.db.transaction().execute(async (db) => {
      const isLimited = Object.keys(laneLimits).length > 0;
      // pg-boss counts a group's jobs without a lock, so two workers could both take its last place.
      if (isLimited) await sql`select pg_advisory_xact_lock(hashtextextended('taking', 0))`.execute(db);
      const [taken] = await this.#boss.fetch(ORDERS, {
        db: fromKysely(db),
        ignoreGroups: unserved,
        ...(isLimited && { groupConcurrency: { default: UNLIMITED, tiers: laneLimits } }),
      });
      if (!taken) return null;
      const order = Order.parse(taken.data);
      return { ...order, attempt: taken, lease: await claimIn(db, order.job.id) };
    });
  }

  /** True when the order is still ours. It then stays so for a whole lease. */
  async renew(db: Session, { attempt }: Taken): Promise<boolean> {
    return (await this.#boss.touch(ORDERS, attempt, { db })).affected > 0;
  }

  /** Does nothing for an order that was taken away. */
  settle({ token, job, attempt }: Taken, ending: Ending): Promise<void> {
    return this.#store.db.transaction().execute(async (transaction) => {
      const db = fromKysely(transaction);
      const { affected } = await this.#boss.deleteJob(ORDERS, attempt, { db });
      if (affected === 0) return;
      await this.#boss.send(OUTCOMES, { token, job, ending }, { db });
      await sql`select pg_notify(${SETTLED}, '')`.execute(transaction);
    });
  }
}
