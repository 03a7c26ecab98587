import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import Database from 'better-sqlite3';
import { Kysely, SqliteDialect } from 'kysely';
import { messageOf, ServiceError, UsageError } from '../../basics/errors.ts';
import { NamedLocks } from '../../basics/named-locks.ts';
import type { Store } from '../../ports/store.ts';
import { migrate, pendingMigrations } from './migrations.ts';
import { DAMAGED } from './rows.ts';
import { SqlStore } from './sql-store.ts';
import type { Tables } from './tables.ts';

/** A list of ids makes a statement for each length, so the kept ones need a bound. */
const STATEMENTS_KEPT = 64;

export function databaseFile(stateDir: string): string {
  return join(stateDir, 'state.db');
}

export function lockFile(stateDir: string): string {
  return join(stateDir, 'daemon.lock');
}

export function ensureStateDir(stateDir: string): void {
  if (mkdirSync(stateDir, { recursive: true, mode: 0o700 }) === undefined) return;
  // The default folder lies beside the config, which is often in a checkout.
  writeFileSync(join(stateDir, '.gitignore'), '*\n');
}

export async function openSqliteStore(stateDir: string): Promise<Store> {
  ensureStateDir(stateDir);
  return openDatabase(databaseFile(stateDir));
}

/** For commands that only read: where there is no state yet, none is created. */
export function openExistingStore(stateDir: string): Promise<Store> {
  const file = databaseFile(stateDir);
  return openDatabase(existsSync(file) ? file : ':memory:');
}

export async function openDatabase(file: string): Promise<Store> {
  const database = explained(file, () => new Database(file));
  const statements = new Map<string, Database.Statement>();
  const db = new Kysely<Tables>({
    dialect: new SqliteDialect({
      database: {
        close: () => database.close(),
        prepare(sql) {
          // On a full disk SQLite rolls back by itself. A second rollback would fail, and hide the reason.
          if (sql === 'rollback' && !database.inTransaction) database.exec('BEGIN');
          const statement = statements.get(sql) ?? explained(file, () => database.prepare(sql));
          if (statements.size >= STATEMENTS_KEPT) statements.clear();
          statements.set(sql, statement);
          return {
            reader: statement.reader,
            all: (parameters) => explained(file, () => statement.all(parameters)),
            run: (parameters) => explained(file, () => statement.run(parameters)),
            iterate: (parameters) => statement.iterate(parameters),
          };
        },
      },
    }),
  });
  try {
    const pending = await pendingMigrations(db, file);
    explained(file, () =>
      database.exec('PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA cache_size = -2000'),
    );
    if (pending.length > 0) await migrateAtomically(file, database, db);
  } catch (error) {
    database.close();
    throw error;
  }
  const locks = new NamedLocks();
  return new SqlStore(db, (name, signal, work) => locks.take(name, signal, work));
}

/** The database as one transaction sees it, whatever is being written. */
export function copyDatabase(from: string, to: string): void {
  if (!existsSync(from)) return;
  const database = new Database(from, { timeout: 10_000 });
  try {
    database.prepare('VACUUM INTO ?').run(to);
  } catch (cause) {
    throw new ServiceError('store', 'transient', `${from} cannot be copied: ${messageOf(cause)}.`, { cause });
  } finally {
    database.close();
  }
}

/** Kysely runs SQLite migrations outside a transaction, where a kill would leave half a schema. */
async function migrateAtomically(
  file: string,
  database: Database.Database,
  db: Kysely<Tables>,
): Promise<void> {
  explained(file, () => database.exec('BEGIN IMMEDIATE'));
  await migrate(db);
  explained(file, () => database.exec('COMMIT'));
}

/** Faults of the disk or the file are outages: no ticket is to blame, and none is harmed by waiting. */
function explained<T>(file: string, query: () => T): T {
  try {
    return query();
  } catch (cause) {
    if (!(cause instanceof Database.SqliteError) || /^SQLITE_(ERROR|CONSTRAINT)/.test(cause.code))
      throw cause;
    const fix = /^SQLITE_(CORRUPT|NOTADB)/.test(cause.code)
      ? DAMAGED
      : 'Check that the disk has room and that the folder is writable.';
    throw new ServiceError(
      'store',
      'transient',
      `The database ${file} cannot be used (${cause.message}). ${fix}`,
      { cause },
    );
  }
}

/**
 * The operating system drops the lock when its process dies, so a restart never has to wait. It is on a file in the
 * folder, so it holds between containers that share one. Returns the release.
 */
export function lockStateDir(stateDir: string): () => void {
  ensureStateDir(stateDir);
  const lock = new Database(lockFile(stateDir), { timeout: 250 });
  try {
    lock.exec('PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE');
  } catch (error) {
    lock.close();
    if (!(error instanceof Database.SqliteError)) throw error;
    throw new UsageError(
      error.code === 'SQLITE_BUSY'
        ? `Another Lanekeeper is already running on ${stateDir}. Stop it, or give this one its own stateDir.`
        : `${lockFile(stateDir)} cannot be locked (${error.message}). Delete it and start again.`,
    );
  }
  return () => void lock.close();
}
