import type { Run } from './run.ts';
import type { Status } from './status.ts';

/** Where a rejection leads. */
export interface Edge {
  to: string;
  /**
   * `person` marks an edge that is taken only in answer to something a person did, and so cannot spin.
   * Any other is taken at most `times` times until a person grants more; then the run goes to `exhausted`.
   */
  bound: 'person' | { counter: string; times: number; exhausted: string };
  /** Taking the edge starts every counter again. */
  grantsAttempts?: true;
}

export interface Stage {
  step: string;
  /** The status that the ticket shows here. Null leaves it as it is. */
  status: Status | null;
  /** The stage after a pass. Null finishes the run. */
  next: string | null;
  /** Where a pass leads that names an exit. Here and in every edge, `flow/stage` names a stage of another flow. */
  exits?: Record<string, string>;
  /** By the cause that the step gives. A rejection with no edge stops the run. */
  rejected?: Record<string, Edge>;
  /** Work here rests on an approved plan, so an edit to the ticket sends the run back to planning. */
  builds?: true;
  /** Where a run that is known only from its ticket goes on, if this stage needs more than that. */
  recoverAt?: string;
}

/** The ways in that people, and faults, can choose. */
export type Entry = 'start' | 'replan' | 'approve' | 'retry' | 'regrade' | 'override' | 'stop';

export interface Flow {
  name: string;
  stages: Record<string, Stage>;
  entries: Record<Entry, string>;
  /** What a person's approval is for: a plan before the work, or whatever the run has asked them about. */
  approves: 'plan' | 'request';
  /** Steps that run once and move nothing: on `@critic only`, and when a person marks the ticket done. */
  sideSteps: { grade: string; putAway: string };
}

export function stageOf(flow: Flow, name: string): Stage {
  const stage = flow.stages[name];
  if (!stage) throw new Error(`The ${flow.name} flow has no stage "${name}".`);
  return stage;
}

export function currentStage(flow: Flow, run: Run): Stage | null {
  const inFlow = run.state === 'active' || run.state === 'waiting';
  return inFlow && run.stage !== null ? stageOf(flow, run.stage) : null;
}

/** The status that the ticket should be moved to, if it is not there. */
export function wantedStatus(flow: Flow, run: Run): Status | null {
  return currentStage(flow, run)?.status ?? null;
}

export function enter(run: Run, target: string): Run {
  const [stage = target, flow = run.flow] = target.split('/').toReversed();
  return { ...run, flow, stage, state: 'active', wait: null, trouble: null };
}

export function stopped(flow: Flow, run: Run, reason: string, askedFor = false): Run {
  return { ...enter(run, flow.entries.stop), stop: { reason, askedFor } };
}
