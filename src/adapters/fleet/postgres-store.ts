import { Kysely } from 'kysely';
import type { PostgresConfig } from '../../config/store.ts';
import { WorkerReport } from '../../ports/store.ts';
import { migrate, pendingMigrations } from '../store/migrations.ts';
import { stored } from '../store/rows.ts';
import { SqlStore } from '../store/sql-store.ts';
import type { Tables } from '../store/tables.ts';
import { upsert } from '../store/upsert.ts';
import { FleetDialect } from './dialect.ts';
import { Session } from './session.ts';
import { migrateFleetTables, type Database, type FleetTables } from './tables.ts';

export class PostgresStore extends SqlStore {
  readonly db: Database;
  readonly config: PostgresConfig;

  constructor(db: Kysely<Tables>, config: PostgresConfig) {
    super(db, (name, signal, work) =>
      Session.during(config, (session) => session.withLock(name, signal, work)),
    );
    this.db = db.withTables<FleetTables>();
    this.config = config;
  }

  async workers(): Promise<WorkerReport[]> {
    const alive = this.db.selectFrom('workers').select('report').where('until', '>', Date.now());
    const reports = (await alive.orderBy('until', 'desc').execute()).map(({ report }) =>
      stored(WorkerReport, report),
    );
    // A dead leader's last report stays for a while, next to the new leader's.
    const leader = reports.find(({ leads }) => leads);
    return reports
      .map((report) => ({ ...report, leads: report === leader }))
      .toSorted((a, b) => a.name.localeCompare(b.name));
  }

  /** Null says that the worker has stopped. */
  async report(id: string, report: WorkerReport | null): Promise<void> {
    const row = { id, until: report ? Date.now() + this.config.lease : 0, report: JSON.stringify(report) };
    await upsert(this.db, 'workers', ['id'], row);
  }

  override async prune(before: number): Promise<void> {
    await super.prune(before);
    const old = this.db.selectFrom('runs').select('id').where('finished_at', '<', before);
    for (const table of ['receipts', 'packs', 'tips'] as const) {
      await this.db.deleteFrom(table).where('run_id', 'in', old).execute();
    }
    await this.db.deleteFrom('workers').where('until', '<', before).execute();
  }
}

export async function openPostgresStore(config: PostgresConfig): Promise<PostgresStore> {
  const db = new Kysely<Tables>({ dialect: new FleetDialect(config) });
  const store = new PostgresStore(db, config);
  try {
    await store.withLock('migration', new AbortController().signal, async () => {
      if ((await pendingMigrations(db, 'The PostgreSQL database')).length > 0) await migrate(db);
      await migrateFleetTables(store.db);
    });
    return store;
  } catch (error) {
    await store.close();
    throw error;
  }
}
