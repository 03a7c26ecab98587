import * as z from 'zod';
import { isGone } from '../run/gone.ts';
import { Job } from '../run/priority.ts';
import type { Run } from '../run/run.ts';
import type { Spend } from '../run/spend.ts';
import type { Document } from '../run/ticket.ts';
import type { Usage } from './agent.ts';
import type { Submissions } from './submissions.ts';

/** The right to write one run. A newer claim makes it stale. */
export interface Lease {
  runId: string;
  epoch: number;
}

export class StaleLease extends Error {
  override readonly name = 'StaleLease';
}

export interface RunEvent {
  at: number;
  kind: string;
  /** One line for a person. */
  summary: string;
  data: Record<string, unknown>;
}

export interface AgentCall {
  /** The same call recorded twice counts once. */
  id: string;
  role: string;
  at: number;
  durationMs: number;
  usage: Usage;
}

export interface Write {
  run?: Run;
  events?: RunEvent[];
  artefacts?: Document[];
  call?: AgentCall;
  /** The run's whole spend, by the record on its ticket. Only what this store lacks of it is added. */
  recordedSpend?: Spend;
  pass?: CommandPass;
}

/** A command that passed on a tree, so that it need not run there again. */
export interface CommandPass {
  id: string;
  flaky: boolean;
  output: string;
}

/** Enough of a run to decide whether to reconcile it. */
export const RunSummary = Job.omit({ isSpare: true, summary: true }).extend({
  revision: z.string(),
  /** `work` needs a slot; `watch` waits on something other than its ticket; `rest` waits on its ticket alone. */
  need: z.enum(['work', 'watch', 'rest']),
  notBefore: z.number(),
  /** Ids of other tickets whose progress may end its wait. */
  waitsFor: z.array(z.string()),
});
export type RunSummary = z.infer<typeof RunSummary>;

export function needOf(run: Run): RunSummary['need'] {
  if (isGone(run)) return 'rest';
  const { sideStep, outbox, trouble, state, wait } = run.position;
  if (state === 'active' || sideStep !== null || outbox.length > 0 || trouble !== null) return 'work';
  return state === 'waiting' && typeof wait?.seen === 'string' ? 'watch' : 'rest';
}

/** By id, the runs whose tickets full searches omit: how many in a row have, and when the ticket was last read. */
export const Absences = z.record(z.string(), z.object({ searches: z.number(), readAt: z.number() }));
export type Absences = z.infer<typeof Absences>;

/** A command or an agent that is running for the ticket with that key. */
export const Activity = z.object({ key: z.string(), what: z.string(), since: z.number() });
export type Activity = z.infer<typeof Activity>;

/** What one worker of a fleet last said of itself. */
export const WorkerReport = z.object({
  name: z.string(),
  /** Whether it is the one that polls. */
  leads: z.boolean(),
  /** Null when it serves them all. */
  lanes: z.array(z.string()).nullable(),
  slots: z.number(),
  tickets: z.array(z.object({ id: z.string(), key: z.string() })),
  activities: z.array(Activity).default([]),
});
export type WorkerReport = z.infer<typeof WorkerReport>;

export interface Store {
  readonly submissions: Submissions;

  claim(runId: string): Promise<Lease>;
  /** One transaction. Throws `StaleLease`, having written nothing, when the lease has been superseded. */
  commit(lease: Lease, write: Write): Promise<void>;

  run(id: string): Promise<Run | null>;
  runByKey(key: string): Promise<Run | null>;
  /** All of them, or without those that finished before that time. */
  runs(finishedSince?: number): Promise<Run[]>;
  /** Unfinished runs whose work goes to that lane branch. */
  runsOn(laneBranch: string): Promise<Run[]>;
  /** Unfinished runs whose tickets have been split. Cheap enough for every poll. */
  splitRuns(): Promise<Run[]>;
  summaries(ids: string[]): Promise<RunSummary[]>;
  /** Every run with that need. */
  unsettled(need: 'work' | 'watch'): Promise<RunSummary[]>;
  unfinishedIds(): Promise<string[]>;
  absences(): Promise<Absences>;
  setAbsences(absences: Absences): Promise<void>;

  events(runId: string): Promise<RunEvent[]>;
  artefact(runId: string, name: string): Promise<string | null>;
  pass(runId: string, id: string): Promise<CommandPass | null>;
  spendByRole(runId: string): Promise<Record<string, Spend>>;
  spendSince(at: number): Promise<Spend>;

  /** Runs `work` while nobody else who shares this store holds the same name. */
  withLock<T>(name: string, signal: AbortSignal, work: () => Promise<T>): Promise<T>;
  /** Those that are alive. Only a store that a fleet shares has any. */
  workers?(): Promise<WorkerReport[]>;
  isPaused(): Promise<boolean>;
  setPaused(paused: boolean): Promise<void>;
  /** Drops the events and artefacts of runs that finished before that time. */
  prune(before: number): Promise<void>;
  close(): Promise<void>;
}
