import type { Run } from '../run/run.ts';
import type { AnyResult } from '../run/step-result.ts';
import type { Ticket } from '../run/ticket.ts';
import type { Journal } from './journal.ts';

/** What the engine hands to a step. */
export interface StepInput {
  run: Run;
  journal: Journal;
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

/** A cheap summary of what a waiting step waits on. */
export interface WaitState {
  seen: string;
  /** Whether asking counts against nobody's rate limit. If it does, the engine asks less and less often. */
  free: boolean;
  /** Ticket work needs the same resources as these checks, so this is the last free check of this poll. */
  isBusy?: boolean;
}

/** The steps that a flow's stages name. */
export interface Steps {
  run(name: string, input: StepInput): Promise<AnyResult>;
  /** Takes no slot. The step runs again when `seen` differs from what it gave as it began to wait. */
  watch(name: string, run: Run, signal: AbortSignal): Promise<WaitState>;
}
