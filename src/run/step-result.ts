import type { Lease } from '../ports/store.ts';
import type { Document } from '../ports/tracker.ts';
import type { Finding } from './finding.ts';
import type { GateResult } from './gate-result.ts';
import type { Delivery, Run } from './run.ts';
import type { Ticket } from './ticket.ts';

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
  | { kind: 'waiting'; reason: string; seen?: string; tickets?: string[] }
  | { kind: 'blocked'; reason: string };

/** The cause of a rejection that needs no edge: the run's commits are gone, and it goes on at its stage's `recoverAt`. */
export const WORK_LOST = 'workLost';

type EngineOwned =
  'version' | 'id' | 'stage' | 'state' | 'wait' | 'sequence' | 'outbox' | 'seen' | 'counters';

/** Everything here is stored in one transaction, and only then delivered. */
export interface Effects {
  changes?: Partial<Omit<Run, EngineOwned>>;
  /** Kept with the run. A delivery may attach one by name. */
  artefacts?: Document[];
  deliveries?: Delivery[];
  /** A line for the run's trail. */
  trail?: string;
}

/** A gate's `passed` only says that the work goes on. What people are told is its `verdict`. */
export type StepResult = Outcome & Effects & { verdict?: GateResult };

export type OutcomeShown = Outcome['kind'] | GateResult['result'];

/** For logs and metrics, where a gate that was waived or not run must not count as passed. */
export function outcomeShown({ kind, verdict }: StepResult): OutcomeShown {
  return kind === 'passed' ? (verdict?.result ?? kind) : kind;
}

/** What the engine hands to a step. */
export interface StepInput {
  run: Run;
  lease: Lease;
  ticket: Ticket;
  /** Tells apart the runs that work at the same time on this machine. */
  slot: number;
  signal: AbortSignal;
  /** Reads the ticket again and throws `Overruled` if a person has stepped in. Call it before a push. */
  confirm: () => Promise<void>;
}

/** A person moved or stopped the ticket while a step was running. */
export class Overruled extends Error {
  override readonly name = 'Overruled';
}

/** Lets code deep inside a step end it as `blocked`. */
export class Blocked extends Error {
  override readonly name = 'Blocked';
}

/** A cheap summary of what a waiting step waits on. */
export interface WaitState {
  seen: string;
  /** Whether asking counts against nobody's rate limit. If it does, the engine asks less and less often. */
  free: boolean;
}

/** The steps that a flow's stages name. */
export interface Steps {
  run(name: string, turn: StepInput): Promise<StepResult>;
  /** Takes no slot. The step runs again when `seen` differs from what it gave as it began to wait. */
  watch(name: string, run: Run, signal: AbortSignal): Promise<WaitState>;
}
