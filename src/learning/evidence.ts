import { RUNS_TO_CITE, type LearnedChange } from '../knowledge/learned/change.ts';
import type { RunRecord } from './run-record.ts';
import type { HumanSignal } from './signal.ts';

export interface Citation {
  record: RunRecord;
  signal: HumanSignal;
}

/** What several corrections have in common, before a mechanism is chosen for it. */
export interface Lesson {
  text: string;
  citations: Citation[];
  /** A fault can be guarded against or prompted for. The others are advice, and apply themselves. */
  kind: 'fault' | 'hint' | 'pattern';
  /** Texts that a guard might forbid. */
  suspects: string[];
  /** A model chose its words, so no part of it applies itself. */
  isDrafted: boolean;
}

/** The signals that no learned change cites yet, each once. */
export function unspent(records: RunRecord[], changes: LearnedChange[]): Citation[] {
  const seen = new Set(changes.flatMap(({ citations }) => citations.map(({ signal }) => signal)));
  return records
    .flatMap((record) => record.signals.map((signal) => ({ record, signal })))
    .filter(({ signal }) => !seen.has(signal.id) && seen.add(signal.id));
}

export function areEnough(citations: Citation[]): boolean {
  return new Set(citations.map(({ record }) => record.run)).size >= RUNS_TO_CITE;
}

/** An override says that a finding was wrong, and an assumption is about the ticket. Neither shows a fault in the work. */
export function showsFault({ signal }: Citation): boolean {
  return signal.kind === 'rejection' || signal.kind === 'edit';
}

/** The change's citations that the records bear out. */
export function citationsOf({ citations, lane }: LearnedChange, records: RunRecord[]): Citation[] {
  return unspent(records, []).filter(
    ({ record, signal }) =>
      record.lane === lane &&
      citations.some((cited) => cited.run === record.run && cited.signal === signal.id),
  );
}
