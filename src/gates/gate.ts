import type { Finding } from '../run/finding.ts';
import type { Override } from '../run/parts/decisions.ts';
import type { ReviewEntry } from '../run/parts/history.ts';
import type { Found } from '../run/parts/review.ts';
import type { NamedTest } from '../run/plan.ts';
import type { Effects } from '../run/step-result.ts';
import type { Change } from './change.ts';
import type { Tools } from './tools.ts';

/** What a gate leaves behind, beside its result. */
export interface Outputs extends Pick<Effects, 'artefacts' | 'deliveries' | 'trail'> {
  found?: Partial<Found>;
  reviews?: ReviewEntry[];
  /** For `Past.previousReview`, next time. */
  previousReview?: string | null;
}

export interface Failure {
  result: 'failed';
  reason: string;
  findings?: Finding[];
  /**
   * - `repair`: the writer must change the code. With `answer`, its answer alone may be enough.
   * - `edits`: a command has edited the change's files, and its edits are to be committed.
   * - `base`: the fault is there without the change too.
   * - `plan`: the work may be right, if the plan comes to allow `changesTests`.
   * - `person`: no agent can settle it.
   * - `continue`: the work goes on all the same.
   */
  next: 'repair' | 'answer' | 'edits' | 'base' | 'plan' | 'person' | 'continue';
  changesTests?: NamedTest[];
}

export type Verdict = Outputs & ({ result: 'passed' | 'waived' | 'not run'; reason: string } | Failure);

/** Anything that judges a change. `waivers` are people's overrides of this gate, on exactly this change. */
export type Gate = (change: Change, tools: Tools, waivers: Override[]) => Promise<Verdict>;

export function passed(reason: string): Verdict {
  return { result: 'passed', reason };
}

export function notRun(reason: string): Verdict {
  return { result: 'not run', reason };
}

export function failed(reason: string, findings: Finding[], next: Failure['next'] = 'repair'): Verdict {
  return { result: 'failed', reason, findings, next };
}

export function needsPerson(reason: string): Verdict {
  return { result: 'failed', reason, next: 'person' };
}

export function stopsTheWork(verdict: Verdict): verdict is Outputs & Failure {
  return verdict.result === 'failed' && verdict.next !== 'continue';
}
