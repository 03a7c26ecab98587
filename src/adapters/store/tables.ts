import type * as kysely from 'kysely';

export interface Tables {
  leases: { run_id: string; epoch: number };
  /** `json` is the run. The other columns repeat what queries need of it. */
  runs: {
    id: string;
    key: string;
    need: string;
    lane_branch: string | null;
    finished_at: number | null;
    summary: string;
    json: string;
  };
  events: {
    id: kysely.Generated<number>;
    run_id: string;
    at: number;
    kind: string;
    summary: string;
    data: string;
  };
  artefacts: { run_id: string; name: string; text: string };
  /** One row an agent call, and one for all the calls that only a ticket's record knew of. */
  calls: {
    id: string;
    run_id: string;
    role: string;
    at: number;
    duration_ms: number;
    calls: number;
    unpriced_calls: number;
    usd: number;
    input_tokens: number;
    output_tokens: number;
  };
  passes: { run_id: string; id: string; flaky: number; output: string };
  submissions: {
    kind: string;
    digest: string;
    key: string | null;
    holder: string;
    held_at: number;
    first_at: number;
  };
  settings: { name: string; value: string };
}

/** Inserts the row, or replaces the one that has the same `key` columns. */
export async function upsert<Schema, Table extends keyof Schema & string>(
  db: kysely.Kysely<Schema>,
  table: Table,
  key: kysely.AnyColumn<Schema, Table>[],
  row: kysely.InsertObject<Schema, Table> &
    kysely.UpdateObject<kysely.OnConflictUpdateDatabase<Schema, Table>, kysely.OnConflictTables<Table>>,
): Promise<void> {
  const insert = db.insertInto(table).values(row);
  await insert.onConflict((conflict) => conflict.columns(key).doUpdateSet(row)).execute();
}
