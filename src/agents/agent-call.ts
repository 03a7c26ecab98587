import { randomUUID } from 'node:crypto';
import * as z from 'zod';
import { ServiceError } from '../basics/errors.ts';
import type { AgentSpec } from '../config/agent.ts';
import { allowListOf } from '../config/egress.ts';
import { agentFor } from '../config/roles.ts';
import type { Config, Lane } from '../config/schema.ts';
import { AgentResult, type Agent, type AgentRequest, type OnOutput } from '../ports/agent.ts';
import { EMPTY_BRIEF, type TicketBrief } from '../ports/brief.ts';
import type { Clock } from '../ports/clock.ts';
import type { Journal } from '../ports/journal.ts';
import type { Worktree } from '../ports/repository.ts';
import type { Redact } from '../redaction/redact-all.ts';
import { redactResult } from '../redaction/redact-result.ts';
import { dollars } from '../run/spend.ts';
import type { AgentOutages, Outage } from './agent-outages.ts';
import { requireBudget } from './budget.ts';

const TURNS: Record<string, number> = { planner: 40, author: 40, triage: 25, writer: 25 };
const JUDGES_TURNS = 12;

const Receipt = z.object({
  result: AgentResult,
  /** What a writer left in the worktree. */
  tree: z.string().nullable(),
});
type Receipt = z.infer<typeof Receipt>;

export interface JudgeJob {
  agent: AgentSpec;
  /** The critic's process parses the rest. */
  brief: { role: string };
  request: Omit<AgentRequest, 'prompt' | 'answerSchema' | 'role'>;
}

/** Starts agents for one ticket, in one lane. */
export interface Agents {
  config: Config;
  lane: Lane;
  ticketKey: string;
  agent: (spec: AgentSpec) => Agent;
  /** Puts one question to a judge, in a process of its own. */
  judge: (job: JudgeJob, signal: AbortSignal, onOutput?: OnOutput) => Promise<AgentResult>;
  outages: AgentOutages;
  /** Where the receipt for that call is kept. Asking the same again gives another place. */
  receiptFor: (
    role: string,
    question: unknown,
  ) => { find(): Promise<unknown>; keep(receipt: unknown): Promise<void> };
  /** Dollars that do not count against the ticket's ceiling. */
  budgetFrom: number;
  journal: Journal;
  redact: Redact;
  clock: Clock;
  signal: AbortSignal;
}

export interface Call {
  role: string;
  /** Everything that the answer depends on. A call with the same question in the same step is not paid for twice. */
  question: unknown;
  perform: (spec: AgentSpec, limits: AgentRequest['limits'], leftUsd: number) => Promise<Receipt>;
}

/**
 * Every agent call goes through here, which handles the budget, outages, cost and crash recovery. Never returns
 * `unavailable`.
 */
export async function callAgent(agents: Agents, call: Call): Promise<Receipt> {
  const { outages, clock, config } = agents;
  const place = agents.receiptFor(call.role, call.question);

  const kept = Receipt.extend({ id: z.string() }).safeParse(await place.find());
  if (kept.success) return record(agents, kept.data.id, call.role, kept.data);

  const { fallback, ...primary } = agentFor(config, agents.lane, call.role);
  const met: Outage[] = [];
  for (const spec of fallback ? [primary, fallback] : [primary]) {
    const outage = outages.current(spec, clock.now());
    if (outage) {
      met.push(outage);
      continue;
    }
    const leftUsd = await requireBudget(agents);
    const performed = await call.perform(spec, limitsOf(agents, spec, call.role, leftUsd), leftUsd);
    const receipt = Receipt.parse({ ...performed, result: redactResult(performed.result, agents.redact) });
    const { result } = receipt;
    const id = randomUUID();
    if (result.kind === 'answered' || result.kind === 'capped') await place.keep({ ...receipt, id });
    if (result.kind !== 'unavailable' || result.usage.usd) await record(agents, id, call.role, receipt);
    agents.signal.throwIfAborted();
    if (result.kind !== 'unavailable') {
      outages.answered(spec);
      return receipt;
    }
    met.push(outages.failed(spec, result.reason, clock.now(), config.pollInterval));
  }
  throw new ServiceError(
    'agent',
    'transient',
    `The ${call.role} is unavailable: ${met.map(({ reason }) => reason).join('; ')}`,
    {
      retryAfterMs: Math.min(...met.map(({ until }) => until)) - clock.now(),
    },
  );
}

function limitsOf(
  { config }: Agents,
  spec: AgentSpec,
  role: string,
  leftUsd: number,
): AgentRequest['limits'] {
  return {
    timeoutMs: spec.timeout ?? config.limits.agentTimeout,
    silenceMs: spec.silence ?? config.limits.agentSilence,
    turns: spec.turns ?? TURNS[role] ?? JUDGES_TURNS,
    usd: Math.min(spec.usd ?? Infinity, leftUsd),
  };
}

async function record(
  { journal, clock }: Agents,
  id: string,
  role: string,
  receipt: Receipt,
): Promise<Receipt> {
  const { kind, usage, durationMs, transcript, refused } = receipt.result;

  const artefact = `${role.replace(':', '-')}-${id.slice(0, 8)}.log`;
  const cost = usage.usd === null ? 'cost unknown' : dollars(usage.usd);
  const summary = `${role} ${kind} in ${(durationMs / 1000).toFixed(1)} s, ${cost}${refused ? `. The allow-list refused ${refused.join(', ')}` : ''}`;
  await journal.add({
    call: { id, role, at: clock.now(), durationMs, usage },
    events: [
      {
        kind: 'agent',
        summary,
        data: { role, result: kind, durationMs, ...usage, artefact, ...(refused && { refused }) },
      },
    ],
    artefacts: [{ name: artefact, text: transcript }],
  });
  return receipt;
}

/** What is asked of every agent that may only read. */
export function readOnlyRequest(
  { ticketKey, config, lane }: Agents,
  { path, readable }: Worktree,
  limits: AgentRequest['limits'],
  { attachments, checkouts }: Pick<TicketBrief, 'attachments' | 'checkouts'> = EMPTY_BRIEF,
): JudgeJob['request'] {
  const protectedPaths = { globs: [], unlocked: [] };
  return {
    ticketKey,
    worktree: path,
    access: 'read',
    limits,
    env: {},
    readable,
    allow: allowListOf(config, lane),
    protectedPaths,
    attachments,
    checkouts,
  };
}

export const CAPS: Record<Extract<AgentResult, { kind: 'capped' }>['cap'], string> = {
  turns: 'its ceiling on turns',
  budget: 'its ceiling on spending',
  time: 'its time limit',
  silence: 'its limit on silence',
  output: 'its limit on output (32 Mi characters)',
};
