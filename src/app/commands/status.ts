import { withStore } from '../../adapters/open-store.ts';
import { UsageError } from '../../basics/errors.ts';
import { loadConfig } from '../../config/load.ts';
import type { Config } from '../../config/schema.ts';
import {
  nowIn,
  overviewOf,
  rowOfTicket,
  storyOf,
  type Overview,
  type Row,
  type Story,
} from '../../reports/overview.ts';
import type { Run } from '../../run/run.ts';
import { notedActivities } from '../activities.ts';
import type { CommandRuntime } from '../runtime.ts';
import { SILENT_LOG } from '../../ports/log.ts';
import { unreadTickets } from '../unread-tickets.ts';

/** All tickets, or the one with that key. A ticket that no daemon has seen yet has only a row. */
export async function readStatus(runtime: CommandRuntime, key?: string): Promise<Overview | Story | Row> {
  const { config } = await loadConfig(runtime.configFile, runtime.env);
  return withStore(config, 'read', async (store) => {
    const runs = await store.runs();
    const unseen = await unseenTickets(config, runs, runtime.signal);
    const now = await nowIn(store, Date.now(), await notedActivities(config.stateDir));
    if (key === undefined) return overviewOf(store, config, { runs, unseen, now });
    const wanted = key.trim().toUpperCase();
    const run = await store.runByKey(wanted);
    const found = run ? await storyOf(store, run, now) : unseen.find((ticket) => ticket.key === wanted);
    if (found) return found;
    throw new UsageError(`No ticket ${key} is known. "lanekeeper status" lists those that are.`);
  });
}

/** With the local tracker there is no other board, so tickets that no daemon has seen yet are listed too. */
async function unseenTickets(config: Config, runs: Run[], signal: AbortSignal): Promise<Row[]> {
  if (config.tracker.kind !== 'local') return [];
  const { createTracker } = await import('../../adapters/trackers/create-tracker.ts');
  const tracker = await createTracker(config.tracker, {
    stateDir: config.stateDir,
    env: {},
    signal,
    log: SILENT_LOG,
  });
  return (await unreadTickets(tracker, runs)).map(rowOfTicket);
}
