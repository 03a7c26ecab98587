import type { AgentOutages } from '../../agents/agent-outages.ts';
import type { Playbook } from '../../agents/prompts/playbook.ts';
import type { AgentSpec } from '../../config/agent.ts';
import type { Config, Lane } from '../../config/schema.ts';
import type { Brief } from '../../gates/critic/brief.ts';
import type { Protection } from '../../gates/guards/protected-paths.ts';
import type { Agent, AgentRequest, AgentResult, OnOutput } from '../../ports/agent.ts';
import type { Clock } from '../../ports/clock.ts';
import type { Forge, ForgeRepository } from '../../ports/forge.ts';
import type { Log } from '../../ports/log.ts';
import type { Receipts } from '../../ports/receipts.ts';
import type { Repositories, Repository } from '../../ports/repository.ts';
import type { Shell } from '../../ports/shell.ts';
import type { Store } from '../../ports/store.ts';
import type { Document, Tracker } from '../../ports/tracker.ts';
import type { Delivery, Run, Work } from '../../run/run.ts';
import { Blocked, type StepInput, type StepResult, type WaitState } from '../../run/step-result.ts';
import type { Ticket } from '../../run/ticket.ts';

export interface JudgeJob {
  agent: AgentSpec;
  brief: Brief;
  request: Omit<AgentRequest, 'prompt' | 'answerSchema' | 'role'>;
}

/** What steps work with. They read the tracker but never write to it: they return deliveries. */
export interface Services {
  config: Config;
  playbookOf: (lane: string) => Playbook;
  protectionOf: (lane: Lane) => Promise<Protection>;
  tracker: Pick<Tracker, 'read' | 'readAttachment' | 'hasProject' | 'statusName'>;
  forge: Forge;
  repositories: Repositories;
  shell: Shell;
  agent: (spec: AgentSpec) => Agent;
  /** Puts one question to a judge, in a process of its own. */
  judge: (job: JudgeJob, signal: AbortSignal, onOutput?: OnOutput) => Promise<AgentResult>;
  outages: AgentOutages;
  store: Store;
  receipts: Receipts;
  /** Keeps a file for the operator, and gives its path within the state folder. */
  keepPatch: (patch: Document) => Promise<string>;
  /** Where `learn` keeps what people have accepted. Steps only read it. */
  learnedDir: string;
  /** Our own credentials. */
  secrets: string[];
  redact: (text: string) => string;
  clock: Clock;
  log: Log;
}

export interface WatchContext extends Services, Pick<StepInput, 'run' | 'signal'> {}

export interface Context extends Services, StepInput {
  /** How often each agent call has been made in this turn, so that a repeated question gets its own receipt. */
  asked: Map<string, number>;
}

export interface Step {
  run(context: Context): Promise<StepResult>;
  watch?(context: WatchContext): Promise<WaitState>;
}

export function laneIn({ config, run }: Pick<Context, 'config' | 'run'>): Lane {
  const lane =
    run.lane !== null && Object.hasOwn(config.lanes, run.lane) ? config.lanes[run.lane] : undefined;
  if (!lane)
    throw new Blocked(
      `The lane "${run.lane ?? ''}" is not in the config. Restore it, or label the ticket with another.`,
    );
  return lane;
}

export function playbookIn({ playbookOf, run }: Context): Playbook {
  return playbookOf(run.lane ?? '');
}

export function workIn({ work }: Run): Work {
  if (!work) throw new Blocked('This ticket has no branch yet.');
  return work;
}

export function repositoryIn(context: WatchContext): Promise<Repository> {
  return context.repositories.open(laneIn(context).repo, context.signal);
}

export function forgeIn(context: WatchContext, { url }: Repository): ForgeRepository {
  return context.forge.repository({ url, forgeRepo: laneIn(context).forgeRepo ?? null });
}

export function mayPush({ config }: Services, { acceptsPushes }: Repository): boolean {
  return config.publish !== 'local' && acceptsPushes;
}

/** For a step that may run many times while it waits. */
export function sayOnce(ticket: Ticket, marker: string, body: string): Delivery[] {
  return ticket.comments.some((comment) => comment.marker === marker)
    ? []
    : [{ kind: 'comment', marker, body }];
}
