import * as z from 'zod';
import { parseJson } from '../../basics/json.ts';
import { sum } from '../../basics/lists.ts';
import { UNKNOWN_USAGE } from '../../ports/agent.ts';
import type { Ceilings, Conclusion, Reader } from './driver.ts';
import { afterLastEvent, isOutageStatus } from './events.ts';

const Step = z.object({
  reason: z.string().optional(),
  cost: z.number().optional(),
  tokens: z.object({
    input: z.number(),
    output: z.number(),
    reasoning: z.number().optional(),
    cache: z.object({ read: z.number(), write: z.number() }).optional(),
  }),
});

const Fault = z.object({
  name: z.string(),
  data: z.object({ message: z.string().optional(), statusCode: z.number().optional() }).optional(),
});

const Event = z.discriminatedUnion('type', [
  z.object({ type: z.literal('step_start') }),
  z.object({ type: z.literal('text'), part: z.object({ text: z.string() }) }),
  z.object({ type: z.literal('step_finish'), part: Step }),
  z.object({ type: z.literal('error'), error: Fault }),
]);

// Only its log tells of these. It waits out a `retry-after` of an hour without an event.
const RETRYING = /message="stream error".*error\.error="([^"]*)/;
const UNKNOWN_MODEL = /ProviderModelNotFoundError: ([^"]*)/;

export function readOpencode(limits: Ceilings): Reader {
  const steps: z.infer<typeof Step>[] = [];
  let texts: string[] = [];
  let stopped: Conclusion | undefined;
  const usd = (): number => sum(steps.map(({ cost }) => cost));
  // There is no final event. The last step is the one that asks for no tool.
  const done = (): boolean => steps.at(-1)?.reason === 'stop';

  return {
    line(text) {
      const event = parseJson(Event, text);
      if (event?.type === 'step_start') texts = [];
      if (event?.type === 'text') texts.push(event.part.text);
      if (event?.type === 'error') stopped ??= conclusionOf(event.error);
      if (event?.type !== 'step_finish') return undefined;
      steps.push(event.part);
      if (done()) return 'finished';
      if (steps.length >= limits.turns) stopped ??= { kind: 'capped', cap: 'turns' };
      if (usd() >= limits.usd) stopped ??= { kind: 'capped', cap: 'budget' };
      return stopped && 'stop';
    },
    settled({ stderr }) {
      const unknownModel = UNKNOWN_MODEL.exec(stderr)?.[1];
      if (unknownModel !== undefined && steps.length === 0)
        return { kind: 'unavailable', reason: unknownModel };
      return stopped ?? (done() ? { kind: 'answered', text: texts.join('\n') } : undefined);
    },
    outage: ({ output }) => RETRYING.exec(afterLastEvent(output))?.[1],
    usage() {
      if (steps.length === 0) return UNKNOWN_USAGE;
      return {
        inputTokens: sum(
          steps.flatMap(({ tokens }) => [tokens.input, tokens.cache?.read, tokens.cache?.write]),
        ),
        outputTokens: sum(steps.flatMap(({ tokens }) => [tokens.output, tokens.reasoning])),
        // It says zero for a model whose price it does not know.
        usd: usd() > 0 ? usd() : null,
      };
    },
  };
}

function conclusionOf({ name, data }: z.infer<typeof Fault>): Conclusion {
  const status = data?.statusCode;
  const outage =
    status === undefined ? ['APIError', 'ProviderAuthError'].includes(name) : isOutageStatus(status);
  return {
    kind: outage ? 'unavailable' : 'failed',
    reason: [data?.message ?? name, status && `(${status})`].join(' ').trim(),
  };
}
