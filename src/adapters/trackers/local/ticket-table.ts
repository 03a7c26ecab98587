import { appendFileSync, existsSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import Database from 'better-sqlite3';
import * as z from 'zod';
import { messageOf, ServiceError, UsageError } from '../../../basics/errors.ts';
import { StoredTicket } from './stored-ticket.ts';

const SCHEMA = `
  CREATE TABLE IF NOT EXISTS tickets (
    key TEXT PRIMARY KEY COLLATE NOCASE, updated_at INTEGER NOT NULL, json TEXT NOT NULL
  );
  CREATE INDEX IF NOT EXISTS tickets_by_change ON tickets (updated_at);`;

/**
 * The tickets, shared by the daemon and the terminal commands. Each operation opens the file for itself, so
 * nothing is held between them, and SQLite's rollback journal is kept because reading a WAL file creates others.
 */
export class TicketTable {
  readonly #dir: string;
  readonly #file: string;

  constructor(dir: string) {
    this.#dir = dir;
    this.#file = join(dir, 'tickets.sqlite');
  }

  find(key: string): StoredTicket | null {
    return this.#read((db) => select(db, 'key = ?', key))?.[0] ?? null;
  }

  hasKeyStarting(prefix: string): boolean {
    const query = 'SELECT 1 FROM tickets WHERE instr(upper(key), ?) = 1 LIMIT 1';
    return Boolean(this.#read((db) => db.prepare(query).get(prefix)));
  }

  changedSince(time: number): StoredTicket[] {
    return this.#read((db) => select(db, 'updated_at >= ?', time)) ?? [];
  }

  /** Saves whatever `edit` does to the ticket, with every other process locked out meanwhile. */
  change<T>(key: string, edit: (ticket: StoredTicket) => T): T {
    const unknown = (): UsageError =>
      new UsageError(`There is no ticket ${key}. File one with \`lanekeeper submit FILE\`.`);
    if (!existsSync(this.#file)) throw unknown();
    return this.#write((db) => {
      const [ticket] = select(db, 'key = ?', key);
      if (!ticket) throw unknown();
      const result = edit(ticket);
      save(db, ticket);
      return result;
    });
  }

  /** Saves what `make` returns. Without a key, the next free LOCAL-n is taken. */
  put(
    wanted: string | null,
    make: (key: string, existing: StoredTicket | undefined) => StoredTicket,
  ): string {
    return this.#write((db) => {
      const key = wanted ?? nextKey(db);
      const ticket = make(key, select(db, 'key = ?', key)[0]);
      save(db, ticket);
      return ticket.key;
    });
  }

  #read<T>(work: (db: Database.Database) => T): T | null {
    if (!existsSync(this.#file)) return null;
    // The file is empty until its first write commits.
    return this.#open((db) => (db.prepare('SELECT 1 FROM sqlite_schema').get() ? work(db) : null));
  }

  #write<T>(work: (db: Database.Database) => T): T {
    return this.#open((db) => db.transaction(() => work(db.exec(SCHEMA))).immediate());
  }

  #open<T>(work: (db: Database.Database) => T): T {
    let db: Database.Database | undefined;
    try {
      if (!existsSync(this.#file)) {
        mkdirSync(this.#dir, { recursive: true, mode: 0o700 });
        appendFileSync(this.#file, '', { mode: 0o600 });
      }
      db = new Database(this.#file, { timeout: 10_000 });
      return work(db);
    } catch (cause) {
      if (cause instanceof UsageError || cause instanceof ServiceError) throw cause;
      const message = `Cannot use the tickets in ${this.#file}: ${messageOf(cause)}. Check the disk's free space and the file's owner, or restore the file.`;
      throw new ServiceError('tracker', 'transient', message, { cause });
    } finally {
      db?.close();
    }
  }
}

function select(db: Database.Database, where: string, value: string | number): StoredTicket[] {
  return db
    .prepare<[string | number], string>(`SELECT json FROM tickets WHERE ${where}`)
    .pluck()
    .all(value)
    .map((json) => StoredTicket.parse(JSON.parse(json)));
}

function save(db: Database.Database, ticket: StoredTicket): void {
  db.prepare(
    `INSERT INTO tickets VALUES (?, ?, ?) ON CONFLICT DO UPDATE
     SET updated_at = excluded.updated_at, json = excluded.json WHERE json != excluded.json`,
  ).run(ticket.key, ticket.updatedAt, JSON.stringify(ticket));
}

function nextKey(db: Database.Database): string {
  const highest = db
    .prepare(
      "SELECT cast(max(cast(substr(key, 7) AS INTEGER)) AS TEXT) FROM tickets WHERE key LIKE 'LOCAL-%'",
    )
    .pluck()
    .get();
  return `LOCAL-${BigInt(z.string().nullable().parse(highest) ?? 0) + 1n}`;
}
