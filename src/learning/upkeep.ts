import { RUNS_TO_CITE, type LearnedChange } from '../knowledge/learned/change.ts';
import { hasRoomFor, overBudget } from '../knowledge/learned/lessons.ts';
import { areEnough, citationsOf } from './evidence.ts';
import { asksForLeniency } from './loosening.ts';
import { replayGuard } from './replay.ts';
import type { RunRecord } from './run-record.ts';

export const STALE_DAYS = 90;
const DAY_MS = 86_400_000;

/** A proposal is a file that people may have edited since code last checked it. */
export function objectionTo(
  change: LearnedChange,
  changes: LearnedChange[],
  records: RunRecord[],
): string | null {
  if (!areEnough(citationsOf(change, records)))
    return `The run records do not show a person's correction in ${RUNS_TO_CITE} of the runs that it cites.`;
  if (change.forbids && change.case)
    return replayGuard(change.forbids, change.case).kind === 'caught'
      ? null
      : 'It misses its own golden case.';
  if (asksForLeniency(change.text))
    return 'It asks for less checking, and nothing learned may loosen a control.';
  return hasRoomFor(change, changes) ? null : overBudget(change);
}

export function lastFired({ id }: LearnedChange, records: RunRecord[]): string | null {
  const times = records.flatMap(({ fired }) => fired[id] ?? []);
  return times.toSorted().at(-1) ?? null;
}

/** Hints and patterns lead to no findings, so their silence says nothing. */
export function isStale(change: LearnedChange, records: RunRecord[], now: Date): boolean {
  if (change.status !== 'active' || change.mechanism === 'hint' || change.mechanism === 'pattern')
    return false;
  const latest = Math.max(Date.parse(change.since), Date.parse(lastFired(change, records) ?? change.since));
  return now.getTime() - latest > STALE_DAYS * DAY_MS;
}
