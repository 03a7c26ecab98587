import pg from 'pg';
import { NamedLocks } from '../../basics/named-locks.ts';
import type { PostgresConfig } from '../../config/store.ts';
import { systemClock } from '../system-clock.ts';
import { connectionTo } from './dialect.ts';
import { explained } from './faults.ts';

const BEATS_PER_LEASE = 6;
const LOCK_RETRY_MS = 200;

export function beatMs({ lease }: PostgresConfig): number {
  return lease / BEATS_PER_LEASE;
}

/**
 * One connection, and the locks that last as long as it does. The server closes it after one lease period of silence,
 * so a frozen worker loses its locks. We time out in half that time, so a disconnected worker finds out first.
 */
export class Session {
  readonly #client: pg.Client;
  readonly #ended = new AbortController();
  readonly #queries = new NamedLocks();
  /** The server lets a session take its own lock again, so those who share this one wait for each other here first. */
  readonly #localLocks = new NamedLocks();

  private constructor(config: PostgresConfig) {
    this.#client = new pg.Client({ ...connectionTo(config), query_timeout: config.lease / 2 });
    this.#client.on('error', (cause) => this.#ended.abort(explained(cause)));
  }

  static async during<T>(config: PostgresConfig, use: (session: Session) => Promise<T>): Promise<T> {
    const session = new Session(config);
    // A failure aborts the session's signal.
    const keepAlive = (): void => void session.executeSql('select 1').catch(() => undefined);
    const timer = setInterval(keepAlive, beatMs(config));
    try {
      await session.#client.connect().catch((cause: unknown) => session.#fail(cause));
      await session.executeSql("select set_config('idle_session_timeout', $1, false)", [config.lease]);
      return await use(session);
    } finally {
      clearInterval(timer);
      session.end(new Error('The session is closed.'));
      // A server that cannot be reached never answers the goodbye.
      void session.#client.end();
    }
  }

  /** Aborts when the locks can no longer be counted on. */
  get signal(): AbortSignal {
    return this.#ended.signal;
  }

  end(reason: unknown): void {
    this.#ended.abort(reason);
  }

  /** Any failure ends the session, since there is no telling what the server did. pg-boss takes this as a database. */
  executeSql(text: string, values: unknown[] = []): Promise<{ rows: Record<string, unknown>[] }> {
    return this.#queries.take('query', this.signal, () =>
      this.#client.query<Record<string, unknown>>(text, values).catch((cause: unknown) => this.#fail(cause)),
    );
  }

  /** A lock that is taken is kept for as long as the session lasts. */
  async tryLock(name: string): Promise<boolean> {
    const query = 'select pg_try_advisory_lock(hashtextextended($1, 0)) as taken';
    return (await this.executeSql(query, [name])).rows[0]?.taken === true;
  }

  withLock<T>(name: string, signal: AbortSignal, work: () => Promise<T>): Promise<T> {
    return this.#localLocks.take(name, signal, async () => {
      while (!(await this.tryLock(name))) {
        await systemClock.sleep(LOCK_RETRY_MS, signal);
        signal.throwIfAborted();
      }
      try {
        return await work();
      } finally {
        await this.executeSql('select pg_advisory_unlock(hashtextextended($1, 0))', [name]);
      }
    });
  }

  async subscribe(channel: string, hear: (message: string) => void): Promise<void> {
    this.#client.on('notification', (notice) => {
      if (notice.channel === channel) hear(notice.payload ?? '');
    });
    await this.executeSql(`listen ${pg.escapeIdentifier(channel)}`);
  }

  async notify(channel: string, message: string): Promise<void> {
    await this.executeSql('select pg_notify($1, $2)', [channel, message]);
  }

  #fail(cause: unknown): never {
    this.end(explained(cause));
    throw this.signal.reason;
  }
}
