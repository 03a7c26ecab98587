import type { Kysely } from 'kysely';
import * as z from 'zod';
import {
  Absences,
  StaleLease,
  type CommandPass,
  type Lease,
  type RunEvent,
  type RunSummary,
  type Store,
  type Write,
} from '../../ports/store.ts';
import type { Run } from '../../run/run.ts';
import { addSpend, NO_SPEND, spendBeyond, type Spend } from '../../run/spend.ts';
import { callRow, earlierSpendRow, runFrom, runRow, spendFrom, stored, summaryFrom } from './rows.ts';
import { sqlSubmissions } from './sql-submissions.ts';
import type { Tables } from './tables.ts';
import { upsert } from './upsert.ts';

const EventData = z.record(z.string(), z.unknown());

/** Starts the name of a setting for each of `splitRuns`. A column would shut earlier releases out of the database. */
const SPLIT = 'split:';

export async function claimIn(db: Kysely<Tables>, runId: string): Promise<Lease> {
  const { epoch } = await db
    .insertInto('leases')
    .values({ run_id: runId, epoch: 1 })
    .onConflict((conflict) =>
      conflict.column('run_id').doUpdateSet((row) => ({ epoch: row('leases.epoch', '+', 1) })),
    )
    .returning('epoch')
    .executeTakeFirstOrThrow();
  return { runId, epoch };
}

function callsOf(db: Kysely<Tables>, runId: string): Promise<Tables['calls'][]> {
  return db.selectFrom('calls').selectAll().where('run_id', '=', runId).orderBy('at').orderBy('id').execute();
}

/** The difference is taken inside the transaction, so a repeat adds nothing. */
async function raiseSpendTo(db: Kysely<Tables>, runId: string, total: Spend): Promise<void> {
  const rows = await callsOf(db, runId);
  const lacking = spendBeyond(total, rows.map(spendFrom).reduce(addSpend, NO_SPEND));
  if (lacking.calls === 0) return;
  const { id } = earlierSpendRow(runId, lacking);
  const earlier = rows.filter((call) => call.id === id).map(spendFrom);
  await upsert(db, 'calls', ['id'], earlierSpendRow(runId, earlier.reduce(addSpend, lacking)));
}

/** The store, in SQL that any of Kysely's dialects takes. */
export class SqlStore implements Store {
  readonly #db: Kysely<Tables>;
  readonly withLock: Store['withLock'];
  readonly submissions: Store['submissions'];

  constructor(db: Kysely<Tables>, withLock: Store['withLock']) {
    this.#db = db;
    this.withLock = withLock;
    this.submissions = sqlSubmissions(db);
  }

  claim(runId: string): Promise<Lease> {
    return claimIn(this.#db, runId);
  }

  async commit({ runId, epoch }: Lease, write: Write): Promise<void> {
    const { run, events = [], artefacts = [], call, recordedSpend, pass } = write;
    await this.#db.transaction().execute(async (db) => {
      // An update, not a read, so that the row stays locked against a claim until this transaction ends.
      const held = await db
        .updateTable('leases')
        .set({ epoch })
        .where('run_id', '=', runId)
        .where('epoch', '=', epoch)
        .executeTakeFirst();
      if (held.numUpdatedRows === 0n) throw new StaleLease(`Another worker has taken over run ${runId}.`);

      if (call) {
        const inserted = await db
          .insertInto('calls')
          .values(callRow(runId, call))
          .onConflict((conflict) => conflict.doNothing())
          .executeTakeFirst();
        if (inserted.numInsertedOrUpdatedRows === 0n) return;
      }
      if (recordedSpend) await raiseSpendTo(db, runId, recordedSpend);
      if (run) await upsert(db, 'runs', ['id'], runRow(run, Date.now()));
      if (run?.planning.split) {
        const name = SPLIT + runId;
        if (run.position.state === 'finished')
          await db.deleteFrom('settings').where('name', '=', name).execute();
        else await upsert(db, 'settings', ['name'], { name, value: runId });
      }
      if (events.length > 0) {
        const rows = events.map(({ data, ...event }) => ({
          ...event,
          run_id: runId,
          data: JSON.stringify(data),
        }));
        await db.insertInto('events').values(rows).execute();
      }
      for (const { name, text } of artefacts)
        await upsert(db, 'artefacts', ['run_id', 'name'], { run_id: runId, name, text });
      if (pass) {
        const row = { ...pass, run_id: runId, flaky: Number(pass.flaky) };
        await db
          .insertInto('passes')
          .values(row)
          .onConflict((conflict) => conflict.doNothing())
          .execute();
      }
    });
  }

  async run(id: string): Promise<Run | null> {
    const row = await this.#db.selectFrom('runs').select('json').where('id', '=', id).executeTakeFirst();
    return row ? runFrom(row) : null;
  }

  async runByKey(key: string): Promise<Run | null> {
    const row = await this.#db.selectFrom('runs').select('json').where('key', '=', key).executeTakeFirst();
    return row ? runFrom(row) : ((await this.runs()).find(({ keys }) => keys.includes(key)) ?? null);
  }

  async runs(finishedSince = 0): Promise<Run[]> {
    const query = this.#db
      .selectFrom('runs')
      .select('json')
      .where((run) => run('finished_at', 'is', null).or('finished_at', '>=', finishedSince));
    return (await query.execute()).map(runFrom);
  }

  async runsOn(laneBranch: string): Promise<Run[]> {
    const query = this.#db.selectFrom('runs').select('json').where('lane_branch', '=', laneBranch);
    return (await query.where('finished_at', 'is', null).execute()).map(runFrom);
  }

  async splitRuns(): Promise<Run[]> {
    const ids = this.#db.selectFrom('settings').select('value').where('name', 'like', `${SPLIT}%`);
    return (await this.#db.selectFrom('runs').select('json').where('id', 'in', ids).execute()).map(runFrom);
  }

  async summaries(ids: string[]): Promise<RunSummary[]> {
    if (ids.length === 0) return [];
    const query = this.#db.selectFrom('runs').select('summary').where('id', 'in', ids);
    return (await query.execute()).map(summaryFrom);
  }

  async unsettled(need: 'work' | 'watch'): Promise<RunSummary[]> {
    const query = this.#db.selectFrom('runs').select('summary').where('need', '=', need);
    return (await query.execute()).map(summaryFrom);
  }

  async unfinishedIds(): Promise<string[]> {
    const rows = await this.#db.selectFrom('runs').select('id').where('finished_at', 'is', null).execute();
    return rows.map(({ id }) => id);
  }

  async absences(): Promise<Absences> {
    return stored(Absences, (await this.#setting('absences')) ?? '{}');
  }

  setAbsences(absences: Absences): Promise<void> {
    return upsert(this.#db, 'settings', ['name'], { name: 'absences', value: JSON.stringify(absences) });
  }

  async events(runId: string): Promise<RunEvent[]> {
    const query = this.#db.selectFrom('events').select(['at', 'kind', 'summary', 'data']);
    const rows = await query.where('run_id', '=', runId).orderBy('id').execute();
    return rows.map((event) => ({ ...event, data: stored(EventData, event.data) }));
  }

  async artefact(runId: string, name: string): Promise<string | null> {
    const query = this.#db.selectFrom('artefacts').select('text').where('run_id', '=', runId);
    return (await query.where('name', '=', name).executeTakeFirst())?.text ?? null;
  }

  async pass(runId: string, id: string): Promise<CommandPass | null> {
    const query = this.#db.selectFrom('passes').selectAll().where('run_id', '=', runId);
    const row = await query.where('id', '=', id).executeTakeFirst();
    return row ? { id, flaky: row.flaky === 1, output: row.output } : null;
  }

  async spendByRole(runId: string): Promise<Record<string, Spend>> {
    const rows = await callsOf(this.#db, runId);
    const byRole: Record<string, Spend> = {};
    for (const row of rows) byRole[row.role] = addSpend(byRole[row.role] ?? NO_SPEND, spendFrom(row));
    return byRole;
  }

  async spendSince(at: number): Promise<Spend> {
    const columns = ['calls', 'unpriced_calls', 'usd', 'input_tokens', 'output_tokens'] as const;
    const query = this.#db
      .selectFrom('calls')
      .select(({ fn }) => columns.map((column) => fn.sum(column).as(column)))
      .where('at', '>=', at);
    const sums = await query.executeTakeFirstOrThrow();
    // A sum of no rows is null, and PostgreSQL gives a sum of integers as text.
    return {
      calls: Number(sums.calls),
      unpricedCalls: Number(sums.unpriced_calls),
      usd: Number(sums.usd),
      inputTokens: Number(sums.input_tokens),
      outputTokens: Number(sums.output_tokens),
    };
  }

  async isPaused(): Promise<boolean> {
    return (await this.#setting('paused')) === 'true';
  }

  setPaused(paused: boolean): Promise<void> {
    return upsert(this.#db, 'settings', ['name'], { name: 'paused', value: String(paused) });
  }

  async prune(before: number): Promise<void> {
    const old = this.#db.selectFrom('runs').select('id').where('finished_at', '<', before);
    for (const table of ['events', 'artefacts', 'passes'] as const) {
      await this.#db.deleteFrom(table).where('run_id', 'in', old).execute();
    }
  }

  close(): Promise<void> {
    return this.#db.destroy();
  }

  async #setting(name: string): Promise<string | null> {
    const query = this.#db.selectFrom('settings').select('value').where('name', '=', name);
    return (await query.executeTakeFirst())?.value ?? null;
  }
}
