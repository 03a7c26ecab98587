import type { Finding } from './finding.ts';
import type { Delivery } from './parts/position.ts';
import type { GateResult } from './parts/review.ts';
import type { GateChanges, StepChanges, StepPart } from './step-changes.ts';
import type { Document } from './ticket.ts';

/** A step says how its work went. The flow says what follows. */
export type Outcome =
  | { kind: 'passed'; exit?: string }
  | {
      kind: 'rejected';
      /** Selects the flow's edge. */
      cause: string;
      reason: string;
      findings: Finding[];
      /** The tree that was judged. */
      tree?: string;
    }
  | { kind: 'waiting'; reason: string; seen?: string; tickets?: string[]; needsNobody?: boolean }
  | { kind: 'blocked'; reason: string };

/** The cause of a rejection that needs no edge: the run's commits are gone, and it goes on at its stage's `recoverAt`. */
export const WORK_LOST = 'workLost';

/** Everything here is stored in one transaction, and only then delivered. */
export interface Effects<Parts extends StepPart = never> {
  changes?: StepChanges<Parts>;
  /** Kept with the run. A delivery may attach one by name. */
  artefacts?: Document[];
  deliveries?: Delivery[];
  /** A line for the run's trail. */
  trail?: string;
}

export type StepResult<Parts extends StepPart = never> = Outcome & Effects<Parts> & { verdict?: never };

/** From a step of any kind. A gate's `passed` only says that the work goes on. What people are told is its `verdict`. */
export type AnyResult = Outcome & Omit<Effects, 'changes'> & { changes?: GateChanges; verdict?: GateResult };

export type OutcomeShown = Outcome['kind'] | GateResult['result'];

/** For logs and metrics, where a gate that was waived or not run must not count as passed. */
export function outcomeShown({ kind, verdict }: AnyResult): OutcomeShown {
  return kind === 'passed' ? (verdict?.result ?? kind) : kind;
}
