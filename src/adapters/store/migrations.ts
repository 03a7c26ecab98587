import { Migrator, PostgresAdapter, type ColumnDefinitionBuilder, type Kysely, type Migration } from 'kysely';
import { UsageError } from '../../basics/errors.ts';
import type { Tables } from './tables.ts';

const required = (column: ColumnDefinitionBuilder): ColumnDefinitionBuilder => column.notNull();
const primary = (column: ColumnDefinitionBuilder): ColumnDefinitionBuilder => column.primaryKey();

/** A released migration never changes. They run in the order of their names. */
const MIGRATIONS: Record<string, Migration> = {
  '001-runs': {
    async up(db: Kysely<unknown>): Promise<void> {
      const { schema } = db;
      // SQLite counts up any integer primary key.
      const counter = db.getExecutor().adapter instanceof PostgresAdapter ? 'bigserial' : 'integer';
      await schema
        .createTable('leases')
        .addColumn('run_id', 'text', primary)
        .addColumn('epoch', 'integer', required)
        .execute();
      await schema
        .createTable('runs')
        .addColumn('id', 'text', primary)
        .addColumn('key', 'text', required)
        .addColumn('need', 'text', required)
        .addColumn('lane_branch', 'text')
        .addColumn('finished_at', 'double precision')
        .addColumn('summary', 'text', required)
        .addColumn('json', 'text', required)
        .execute();
      await schema
        .createTable('events')
        .addColumn('id', counter, primary)
        .addColumn('run_id', 'text', required)
        .addColumn('at', 'double precision', required)
        .addColumn('kind', 'text', required)
        .addColumn('summary', 'text', required)
        .addColumn('data', 'text', required)
        .execute();
      await schema
        .createTable('artefacts')
        .addColumn('run_id', 'text', required)
        .addColumn('name', 'text', required)
        .addColumn('text', 'text', required)
        .addPrimaryKeyConstraint('artefacts_key', ['run_id', 'name'])
        .execute();
      await schema
        .createTable('calls')
        .addColumn('id', 'text', primary)
        .addColumn('run_id', 'text', required)
        .addColumn('role', 'text', required)
        .addColumn('at', 'double precision', required)
        .addColumn('duration_ms', 'double precision', required)
        .addColumn('calls', 'integer', required)
        .addColumn('unpriced_calls', 'integer', required)
        .addColumn('usd', 'double precision', required)
        .addColumn('input_tokens', 'double precision', required)
        .addColumn('output_tokens', 'double precision', required)
        .execute();
      await schema
        .createTable('passes')
        .addColumn('run_id', 'text', required)
        .addColumn('id', 'text', required)
        .addColumn('flaky', 'integer', required)
        .addColumn('output', 'text', required)
        .addPrimaryKeyConstraint('passes_key', ['run_id', 'id'])
        .execute();
      await schema
        .createTable('settings')
        .addColumn('name', 'text', primary)
        .addColumn('value', 'text', required)
        .execute();

      const indexes = { runs: ['key', 'need', 'lane_branch'], events: ['run_id'], calls: ['run_id', 'at'] };
      for (const [table, columns] of Object.entries(indexes)) {
        for (const column of columns)
          await schema.createIndex(`${table}_${column}`).on(table).column(column).execute();
      }
    },
  },
  '002-submissions': {
    async up({ schema }: Kysely<unknown>): Promise<void> {
      await schema
        .createTable('submissions')
        .addColumn('kind', 'text', required)
        .addColumn('digest', 'text', required)
        .addColumn('key', 'text')
        .addColumn('holder', 'text', required)
        .addColumn('held_at', 'double precision', required)
        .addColumn('first_at', 'double precision', required)
        .addPrimaryKeyConstraint('submissions_id', ['kind', 'digest'])
        .execute();
      await schema.createIndex('submissions_key').on('submissions').column('key').execute();
    },
  },
};

/** The migrations still to run. Throws, having written nothing, for a database from a newer release. */
export async function pendingMigrations(db: Kysely<Tables>, where: string): Promise<string[]> {
  const tables = await db.introspection.getTables({ withInternalKyselyTables: true });
  const applied = tables.some(({ name }) => name === 'kysely_migration')
    ? await db
        .withTables<{ kysely_migration: { name: string } }>()
        .selectFrom('kysely_migration')
        .select('name')
        .execute()
    : [];
  if (applied.some(({ name }) => !Object.hasOwn(MIGRATIONS, name))) {
    throw new UsageError(
      `${where} was written by a newer Lanekeeper. Upgrade this one; nothing has been changed.`,
    );
  }
  return Object.keys(MIGRATIONS).filter((name) => !applied.some((migration) => migration.name === name));
}

export async function migrate(db: Kysely<Tables>): Promise<void> {
  const { error } = await new Migrator({
    db,
    provider: { getMigrations: async () => MIGRATIONS },
  }).migrateToLatest();
  if (error !== undefined) throw error;
}
