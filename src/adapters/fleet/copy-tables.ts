import Sqlite from 'better-sqlite3';
import { sql } from 'kysely';
import { UsageError } from '../../basics/errors.ts';
import type { Database } from './tables.ts';

const ROWS_PER_INSERT = 100;

/** Copies every row of a SQLite state, inside the caller's transaction. */
export async function copyTables(file: string, db: Database): Promise<void> {
  // Git works between the queries of a move, for as long as it takes.
  await sql`set local idle_in_transaction_session_timeout = 0`.execute(db);
  // No worker can take a run until the move has ended.
  await sql`lock table leases in exclusive mode`.execute(db);
  if (await db.selectFrom('leases').select('run_id').limit(1).executeTakeFirst())
    throw new UsageError('The PostgreSQL database already holds runs. Name an empty one in store.url.');

  const source = new Sqlite(file, { readonly: true });
  try {
    const tables = source
      .prepare<[], string>("select name from sqlite_schema where type = 'table'")
      .pluck()
      .all()
      .filter((name) => !/^(sqlite|kysely)_/.test(name));
    for (const table of tables) await copyTable(source, table, db);
  } finally {
    source.close();
  }
  await sql`select setval(pg_get_serial_sequence('events', 'id'), max(id)) from events`.execute(db);
}

async function copyTable(source: Sqlite.Database, table: string, db: Database): Promise<void> {
  const page = source
    .prepare<[number], unknown[]>(
      `select rowid, * from "${table}" where rowid > ? order by rowid limit ${ROWS_PER_INSERT}`,
    )
    .raw();
  const columns = sql.join(
    page
      .columns()
      .slice(1)
      .map(({ name }) => sql.id(name)),
  );
  for (let rows = page.all(0); rows.length > 0; rows = page.all(Number(rows.at(-1)?.[0]))) {
    const values = sql.join(rows.map((row) => sql`(${sql.join(row.slice(1))})`));
    // A pause or a submission may have been stored before the move. Keep it.
    await sql`insert into ${sql.table(table)} (${columns}) values ${values} on conflict do nothing`.execute(
      db,
    );
  }
}
