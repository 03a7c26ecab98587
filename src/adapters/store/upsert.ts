import type {
  AnyColumn,
  InsertObject,
  Kysely,
  OnConflictTables,
  OnConflictUpdateDatabase,
  UpdateObject,
} from 'kysely';

/** Inserts the row, or replaces the one that has the same `key` columns. */
export async function upsert<Schema, Table extends keyof Schema & string>(
  db: Kysely<Schema>,
  table: Table,
  key: AnyColumn<Schema, Table>[],
  row: InsertObject<Schema, Table> &
    UpdateObject<OnConflictUpdateDatabase<Schema, Table>, OnConflictTables<Table>>,
): Promise<void> {
  const insert = db.insertInto(table).values(row);
  await insert.onConflict((conflict) => conflict.columns(key).doUpdateSet(row)).execute();
}
