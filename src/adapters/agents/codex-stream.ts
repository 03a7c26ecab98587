import * as z from 'zod';
import { parseJson } from '../../basics/json.ts';
import { UNKNOWN_USAGE } from '../../ports/agent.ts';
import type { Ceilings, Conclusion, Reader } from './driver.ts';
import { isOutageStatus } from './events.ts';

const Event = z.discriminatedUnion('type', [
  z.object({
    type: z.enum(['item.started', 'item.completed']),
    item: z.object({ id: z.string(), type: z.string(), text: z.string().optional() }),
  }),
  z.object({
    type: z.literal('turn.completed'),
    usage: z.object({ input_tokens: z.number(), output_tokens: z.number() }).optional(),
  }),
  z.object({ type: z.literal('turn.failed'), error: z.object({ message: z.string() }) }),
  z.object({ type: z.literal('error'), message: z.string() }),
]);

const TOOL_ITEMS = new Set(['command_execution', 'file_change']);

/** A failure has no status field, so its words are all there is to go by. */
const STATUS = /\bstatus:? (\d{3})\b/;
const OUTAGE =
  /usage limit|rate limit|quota|credits|high demand|at capacity|overloaded|connection failed|error sending request|stream disconnected|timed out|(log|sign) in again|access token|missing environment variable/i;

export function readCodex(limits: Ceilings): Reader {
  let turns = 0;
  const calls = new Set<string>();
  let turnOver = true;
  let answer = '';
  let usage = UNKNOWN_USAGE;
  let settled: Conclusion | undefined;
  let retrying: string | undefined;

  return {
    line(text) {
      const event = parseJson(Event, text);
      if (event === undefined) return undefined;
      retrying = event.type === 'error' && isOutage(event.message) ? event.message : undefined;
      switch (event.type) {
        case 'error':
          return undefined;
        case 'turn.failed':
          settled ??= {
            kind: isOutage(event.error.message) ? 'unavailable' : 'failed',
            reason: event.error.message,
          };
          return 'finished';
        case 'turn.completed':
          // Cached tokens are already inside `input_tokens`, and reasoning inside `output_tokens`.
          if (event.usage)
            usage = {
              inputTokens: event.usage.input_tokens,
              outputTokens: event.usage.output_tokens,
              usd: null,
            };
          settled ??= { kind: 'answered', text: answer };
          return 'finished';
        case 'item.started':
        case 'item.completed': {
          const { id, type, text: said = '' } = event.item;
          if (type === 'agent_message') answer = said;
          if (!TOOL_ITEMS.has(type)) return undefined;
          // The stream does not mark the model's turns. Calls that start before any of them ends count as one.
          if (!calls.has(id)) {
            if (turnOver) turns += 1;
            turnOver = false;
            calls.add(id);
          }
          turnOver ||= event.type === 'item.completed';
          if (turns <= limits.turns) return undefined;
          settled ??= { kind: 'capped', cap: 'turns' };
          return 'stop';
        }
      }
    },
    settled: () => settled,
    outage: () => retrying,
    usage: () => usage,
  };
}

function isOutage(message: string): boolean {
  return isOutageStatus(Number(STATUS.exec(message)?.[1])) || OUTAGE.test(message);
}
