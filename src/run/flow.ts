import type { Act } from './parts/decisions.ts';
import { changed, type Changes, type Run } from './run.ts';
import type { Status } from './status.ts';
import type { Command } from './steering/read-command.ts';
import type { Instruction } from './steering/reply.ts';
import type { Move } from './ticket.ts';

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
  /** A step that saves time later. It runs while this one waits, in a slot that nothing else wants, and decides nothing. */
  meanwhile?: string;
  /** This stage depends on an approved plan, so an edit to the ticket sends the run back to planning. */
  builds?: true;
  /** Where a run restored from its ticket's record continues, if this stage needs more than the record holds. */
  recoverAt?: string;
}

/** The stages at which a person's command, or a fault, can enter the flow. */
export type Entry = 'start' | 'replan' | 'split' | 'approve' | 'retry' | 'regrade' | 'override' | 'stop';

/** What people approve in a flow, and how. Steering applies these, and the flow's steps check the claim before acting. */
export interface ApprovalRules {
  /** The run after a person's approval, or the reply that says why nothing is approved. */
  claim(flow: Flow, run: Run, act: Act, by: { name: string; isApprover: boolean }): Run | string;
  /** What an approval would be for now. `id` names what the person has been shown. */
  due(flow: Flow, run: Run): { id: string; label: string } | null;
  /** Where people approve built work: the name of that request, and of the pass that landing then needs. */
  pass?: string;
  /** The comments that give the reason for a stop, with its findings. */
  stopMarker: RegExp;
  /** What else changes when a person answers an assumption. */
  answered?: (run: Run, question: string) => Changes;
}

export interface Flow {
  name: string;
  stages: Record<string, Stage>;
  entries: Record<Entry, string>;
  approval: ApprovalRules;
  /** How often the writer may try before a person must grant more. */
  attempts: number;
  emptyState: Run['flowState'];
  /** The flow's state, cut down for a record that would not fit on its ticket. */
  shortened?: (run: Run) => Run['flowState'];
  /** A run from the record on its ticket, less what this flow does not trust there. Null when it is unusable. */
  recovered: (run: Run) => Run | null;
  /** Steps that run once and move nothing: on `@critic only`, when a person marks the ticket done, and when one stops a split ticket. */
  sideSteps: { grade: string; putAway: string; stopParts: string };
  /** For a flow in which some of what people do means something else. `usual` gives what it would mean in any other. */
  steering?: {
    afterMove: (run: Run, move: Move, usual: () => Run) => Run;
    afterCommand: (instruction: Instruction, command: Command, usual: () => Run) => Run;
  };
}

export function stageOf(flow: Flow, name: string): Stage {
  const stage = flow.stages[name];
  if (!stage) throw new Error(`The ${flow.name} flow has no stage "${name}".`);
  return stage;
}

export function currentStage(flow: Flow, { position: { state, stage } }: Run): Stage | null {
  return (state === 'active' || state === 'waiting') && stage !== null ? stageOf(flow, stage) : null;
}

/** The status that the ticket should be moved to, if it is not there. */
export function wantedStatus(flow: Flow, run: Run): Status | null {
  const status = currentStage(flow, run)?.status ?? null;
  return status === run.position.seen.standsFor ? null : status;
}

export function enter(run: Run, target: string): Run {
  const [stage = target, flow = run.position.flow] = target.split('/').toReversed();
  return changed(run, { position: { flow, stage, state: 'active', wait: null, trouble: null } });
}

export function stopped(flow: Flow, run: Run, reason: string, askedFor = false): Run {
  const { stage } = run.position;
  const stop = { reason, askedFor, ...(askedFor && stage !== null && { stage }) };
  return changed(enter(run, flow.entries.stop), { position: { stop } });
}
