import * as z from 'zod';
import { ServiceError } from '../../basics/errors.ts';
import { spendOn } from '../../ports/agent.ts';
import { needOf, RunSummary, type AgentCall } from '../../ports/store.ts';
import { jobOf } from '../../run/priority.ts';
import type { Run } from '../../run/run.ts';
import type { Spend } from '../../run/spend.ts';
import { RunFromStored, toStored } from '../../run/stored.ts';
import type { Tables } from './tables.ts';

export function runRow(run: Run, now: number): Tables['runs'] {
  const { id, key } = run;
  const summary: RunSummary = {
    ...jobOf(run),
    revision: run.position.seen.revision,
    need: needOf(run),
    notBefore: run.position.trouble?.notBefore ?? 0,
    waitsFor: run.position.wait?.tickets ?? [],
  };
  return {
    id,
    key,
    need: summary.need,
    lane_branch: run.build.work?.laneBranch ?? null,
    finished_at: run.position.state === 'finished' ? now : null,
    summary: JSON.stringify(summary),
    json: JSON.stringify(toStored(run)),
  };
}

export const DAMAGED =
  'It is damaged. Restore a backup, or move it away: runs then resume from their tickets.';

/** A database does not notice damage inside a value. */
export function stored<T>(schema: z.ZodType<T>, json: string): T {
  try {
    // Compiling a parser for each object would cost `status` more than all its rows.
    return schema.parse(JSON.parse(json), { jitless: true });
  } catch (cause) {
    const message = `The database in the state folder holds a row that cannot be read. ${DAMAGED}`;
    throw new ServiceError('store', 'transient', message, { cause });
  }
}

export function runFrom(row: { json: string }): Run {
  return stored(RunFromStored, row.json);
}

export function summaryFrom(row: { summary: string }): RunSummary {
  return stored(RunSummary, row.summary);
}

export function callRow(runId: string, { id, role, at, durationMs, usage }: AgentCall): Tables['calls'] {
  return { ...earlierSpendRow(runId, spendOn(usage)), id, role, at, duration_ms: durationMs };
}

/** Dated at zero, since it is not known on which day it was spent. */
export function earlierSpendRow(runId: string, spend: Spend): Tables['calls'] {
  return {
    id: `earlier-${runId}`,
    run_id: runId,
    role: 'earlier',
    at: 0,
    duration_ms: 0,
    calls: spend.calls,
    unpriced_calls: spend.unpricedCalls,
    usd: spend.usd,
    input_tokens: spend.inputTokens,
    output_tokens: spend.outputTokens,
  };
}

export function spendFrom(row: Tables['calls']): Spend {
  return {
    calls: row.calls,
    unpricedCalls: row.unpriced_calls,
    usd: row.usd,
    inputTokens: row.input_tokens,
    outputTokens: row.output_tokens,
  };
}
