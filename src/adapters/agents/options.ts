import type { AgentSpec } from '../../config/agent.ts';
import type { Usage } from '../../ports/agent.ts';

export function modelFlag(spec: AgentSpec): string[] {
  return spec.kind !== 'command' && spec.model !== undefined ? ['--model', spec.model] : [];
}

/** The program and the operator's own arguments. */
export function commandOf(spec: AgentSpec): { name: string; args: string[] } {
  const [name = spec.kind, ...args] = spec.command ?? [];
  return { name, args };
}

/** A cost that the agent reports itself wins over the configured prices. */
export function priced(usage: Usage, { prices }: AgentSpec): Usage {
  const { inputTokens, outputTokens, usd } = usage;
  if (usd !== null || prices === undefined || inputTokens === null || outputTokens === null) return usage;
  return { ...usage, usd: (inputTokens * prices.input + outputTokens * prices.output) / 1_000_000 };
}
