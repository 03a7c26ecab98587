import { UsageError } from '../../basics/errors.ts';
import type { LearnedChange } from '../../knowledge/learned/change.ts';
import { changesIn, learnedDirOf } from '../../knowledge/learned/folder.ts';
import { showsFault, unspent } from '../../learning/evidence.ts';
import { proposalsFor } from '../../learning/propose.ts';
import { recurrencesIn } from '../../learning/recurrences.ts';
import type { RunRecord } from '../../learning/run-record.ts';
import { isStale, lastFired, objectionTo } from '../../learning/upkeep.ts';
import { configure, type Configured } from '../configured.ts';
import type { CommandRuntime } from '../runtime.ts';
import { askLearner } from './agents.ts';
import { keptRecords, recordRuns, saveChange } from './records.ts';

/** The config, and all that has been learned beside it. */
export interface Learning extends Configured {
  changes: LearnedChange[];
}

type ListedChange = Omit<LearnedChange, 'case'> & { lastFired: ReturnType<typeof lastFired>; stale: boolean };

export async function openLearning(runtime: CommandRuntime): Promise<Learning> {
  const configured = await configure(runtime);
  return { ...configured, changes: await changesIn(learnedDirOf(configured.loaded.file)) };
}

export function changeNamed({ changes }: Learning, id: string): LearnedChange {
  const change = changes.find((one) => one.id.toLowerCase() === id.trim().toLowerCase());
  if (!change) throw new UsageError(`There is no change ${id}. "lanekeeper learn list" shows the ids.`);
  return change;
}

/** Saves the changes that a lane's records call for, and says why others were passed over. */
export async function proposeFor(
  learning: Learning,
  lane: string,
  records: RunRecord[],
): Promise<{ made: LearnedChange[]; declined: string[] }> {
  const isOurs = (item: { lane: string }): boolean => item.lane === lane;
  const past = { lane, records: records.filter(isOurs), changes: learning.changes.filter(isOurs) };
  const evidence = unspent(past.records, past.changes);
  const drafts = await askLearner(learning, lane, evidence.filter(showsFault));
  const { made, declined } = proposalsFor([...drafts.lessons, ...recurrencesIn(evidence)], past, new Date());
  for (const change of made) await saveChange(learning.loaded, change);
  return { made, declined: [...drafts.declined, ...declined] };
}

export async function listChanges(learning: Learning): Promise<ListedChange[]> {
  const records = learning.changes.length > 0 ? await recordRuns(learning) : [];
  return learning.changes.map((change) => {
    const { case: _golden, ...rest } = change;
    return { ...rest, lastFired: lastFired(change, records), stale: isStale(change, records, new Date()) };
  });
}

/** Gives the objection, if there is one. */
export async function acceptChange(
  { loaded, changes }: Learning,
  change: LearnedChange,
): Promise<string | null> {
  const objection = objectionTo(change, changes, await keptRecords(loaded));
  if (objection === null)
    await saveChange(loaded, { ...change, status: 'active', since: new Date().toISOString() });
  return objection;
}

export async function revertChange({ loaded }: Learning, change: LearnedChange): Promise<void> {
  if (change.status === 'reverted') return;
  await saveChange(loaded, { ...change, status: 'reverted', since: new Date().toISOString() });
}
