import { randomUUID } from 'node:crypto';
import { z } from 'zod';
import { digest } from '../basics/digest.ts';
import { ServiceError } from '../basics/errors.ts';
import type { AgentSpec } from '../config/agent.ts';
import { agentFor } from '../config/roles.ts';
import { AgentResult, type AgentRequest } from '../ports/agent.ts';
import { redactResult } from '../redaction/redact-result.ts';
import { dollars } from '../run/spend.ts';
import { laneIn, type Context } from '../steps/support/context.ts';
import type { Outage } from './agent-outages.ts';
import { requireBudget } from './budget.ts';

const TURNS: Record<string, number> = { planner: 40, author: 40, triage: 25, writer: 25 };
const JUDGES_TURNS = 12;

const Receipt = z.object({
  result: AgentResult,
  /** What a writer left in the worktree. */
  tree: z.string().nullable(),
});
export type Receipt = z.infer<typeof Receipt>;

export interface Call {
  role: string;
  /** Everything that the answer depends on. A call with the same question in the same step is not paid for twice. */
  question: unknown;
  perform: (spec: AgentSpec, limits: AgentRequest['limits'], leftUsd: number) => Promise<Receipt>;
}

/** The one way to an agent: within budget, around outages, counted once, and safe against a crash. Never `unavailable`. */
export async function callAgent(context: Context, call: Call): Promise<Receipt> {
  const { run, receipts, outages, clock, config } = context;
  const question = digest([run.id, run.sequence, call.role, call.question]);
  const repeat = context.asked.get(question) ?? 0;
  context.asked.set(question, repeat + 1);
  const slip = `${question}-${repeat}`;

  const kept = Receipt.extend({ id: z.string() }).safeParse(await receipts.find(run.id, slip));
  if (kept.success) return record(context, kept.data.id, call.role, kept.data);

  const { fallback, ...primary } = agentFor(config, laneIn(context), call.role);
  const met: Outage[] = [];
  for (const spec of fallback ? [primary, fallback] : [primary]) {
    const outage = outages.current(spec, clock.now());
    if (outage) {
      met.push(outage);
      continue;
    }
    const leftUsd = await requireBudget(context);
    const performed = await call.perform(spec, limitsOf(context, spec, call.role, leftUsd), leftUsd);
    const receipt = Receipt.parse({ ...performed, result: redactResult(performed.result, context.redact) });
    const { result } = receipt;
    const id = randomUUID();
    if (result.kind === 'answered' || result.kind === 'capped')
      await receipts.keep(run.id, slip, { ...receipt, id });
    if (result.kind !== 'unavailable' || result.usage.usd) await record(context, id, call.role, receipt);
    context.signal.throwIfAborted();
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
  { config }: Context,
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
  { store, lease, clock }: Context,
  id: string,
  role: string,
  receipt: Receipt,
): Promise<Receipt> {
  const { kind, usage, durationMs, transcript } = receipt.result;
  const at = clock.now();
  const artefact = `${role.replace(':', '-')}-${id.slice(0, 8)}.log`;
  const cost = usage.usd === null ? 'cost unknown' : dollars(usage.usd);
  const summary = `${role} ${kind} in ${(durationMs / 1000).toFixed(1)} s, ${cost}`;
  await store.commit(lease, {
    call: { id, role, at, durationMs, usage },
    events: [{ at, kind: 'agent', summary, data: { role, result: kind, durationMs, ...usage, artefact } }],
    artefacts: [{ name: artefact, text: transcript }],
  });
  return receipt;
}

export const CAPS: Record<Extract<AgentResult, { kind: 'capped' }>['cap'], string> = {
  turns: 'its ceiling on turns',
  budget: 'its ceiling on spending',
  time: 'its time limit',
  silence: 'its limit on silence',
  output: 'its limit on output (32 Mi characters)',
};
