import * as z from 'zod';

export const Spend = z.object({
  calls: z.number(),
  /** Calls whose agent reported no cost. They are not in `usd`. */
  unpricedCalls: z.number(),
  usd: z.number(),
  inputTokens: z.number(),
  outputTokens: z.number(),
});
export type Spend = z.infer<typeof Spend>;

export const NO_SPEND: Spend = { calls: 0, unpricedCalls: 0, usd: 0, inputTokens: 0, outputTokens: 0 };

export function addSpend(a: Spend, b: Spend): Spend {
  return {
    calls: a.calls + b.calls,
    unpricedCalls: a.unpricedCalls + b.unpricedCalls,
    usd: a.usd + b.usd,
    inputTokens: a.inputTokens + b.inputTokens,
    outputTokens: a.outputTokens + b.outputTokens,
  };
}

export function totalOf(byRole: Record<string, Spend>): Spend {
  return Object.values(byRole).reduce(addSpend, NO_SPEND);
}

/** What `total` holds beyond `known`. */
export function spendBeyond(total: Spend, known: Spend): Spend {
  const more = (name: keyof Spend): number => Math.max(total[name] - known[name], 0);
  return {
    calls: more('calls'),
    unpricedCalls: more('unpricedCalls'),
    usd: more('usd'),
    inputTokens: more('inputTokens'),
    outputTokens: more('outputTokens'),
  };
}

export function dollars(usd: number): string {
  return `$${usd.toFixed(2)}`;
}

/** An unknown cost is never shown as zero, nor a partly known one as the whole. */
export function costOf({
  calls,
  unpricedCalls,
  usd,
}: Pick<Spend, 'calls' | 'unpricedCalls' | 'usd'>): string {
  if (unpricedCalls === 0) return dollars(usd);
  return unpricedCalls === calls ? 'unknown' : `at least ${dollars(usd)}`;
}

export function describeCost({ calls, unpricedCalls, usd }: Spend): string {
  const count = `${calls} agent ${calls === 1 ? 'call' : 'calls'}`;
  if (unpricedCalls === 0) return `${count}, ${dollars(usd)}`;
  if (unpricedCalls === calls) return `${count}, cost unknown`;
  return `${count}, ${dollars(usd)} plus ${unpricedCalls} of unknown cost`;
}

export const DAY_MS = 86_400_000;

/** The day's ceiling counts from midnight UTC. */
export function startOfDay(now: number): number {
  return now - (now % DAY_MS);
}
