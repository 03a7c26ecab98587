import * as z from 'zod';
import { parseJson } from '../../basics/json.ts';
import { sum } from '../../basics/lists.ts';
import { UNKNOWN_USAGE, type Usage } from '../../ports/agent.ts';
import type { Conclusion, Reader } from './driver.ts';
import { isOutageStatus } from './events.ts';

const Tokens = z.object({
  input_tokens: z.number().nullish(),
  cache_read_input_tokens: z.number().nullish(),
  cache_creation_input_tokens: z.number().nullish(),
  output_tokens: z.number().nullish(),
});
type Tokens = z.infer<typeof Tokens>;

const ModelUsage = z.object({
  inputTokens: z.number(),
  cacheReadInputTokens: z.number().nullish(),
  cacheCreationInputTokens: z.number().nullish(),
  outputTokens: z.number(),
});

const Result = z.object({
  type: z.literal('result'),
  subtype: z.string().optional(),
  is_error: z.boolean().optional(),
  terminal_reason: z.string().nullish(),
  api_error_status: z.number().nullish(),
  result: z.string().nullish(),
  errors: z.array(z.string()).optional(),
  structured_output: z.unknown().optional(),
  total_cost_usd: z.number().nullish(),
  usage: Tokens.optional(),
  modelUsage: z.record(z.string(), ModelUsage).catch({}),
});
type Result = z.infer<typeof Result>;

const Event = z.discriminatedUnion('type', [
  Result,
  z.object({
    type: z.literal('assistant'),
    error: z.string().nullish(),
    message: z.object({ id: z.string().optional(), usage: Tokens.optional() }),
  }),
  z.object({
    type: z.literal('system'),
    subtype: z.literal('api_retry'),
    error: z.string().nullish(),
    error_status: z.number().nullish(),
  }),
]);

const OUTAGE_ERRORS = new Set(['authentication_failed', 'billing_error', 'rate_limit', 'server_error']);

export function readClaude(): Reader {
  // One reply arrives as an event for each of its blocks, and each repeats the reply's usage.
  const replies = new Map<string | number, Tokens>();
  let result: Result | undefined;
  let apiError: string | undefined;
  let retrying: string | undefined;

  return {
    line(text) {
      const event = parseJson(Event, text);
      if (event?.type === 'system')
        retrying = `${event.error ?? 'error'} (${event.error_status ?? 'no reply'})`;
      if (event?.type === 'assistant') {
        retrying = undefined;
        apiError = event.error ?? undefined;
        if (event.message.usage) replies.set(event.message.id ?? replies.size, event.message.usage);
      }
      if (event?.type !== 'result') return undefined;
      result = event;
      return 'finished';
    },
    settled: () => result && conclusionOf(result, apiError),
    outage: () => retrying && `The model's provider kept failing: ${retrying}.`,
    usage: () => usageOf(result, [...replies.values()]),
  };
}

function conclusionOf(result: Result, apiError: string | undefined): Conclusion {
  const { subtype = 'success', api_error_status: status, structured_output: structured } = result;
  if (subtype === 'error_max_turns') return { kind: 'capped', cap: 'turns' };
  if (subtype === 'error_max_budget_usd') return { kind: 'capped', cap: 'budget' };
  const text = result.result ?? '';
  // A failed request still says `success`, and may exit 0.
  if (subtype === 'success' && !result.is_error && apiError === undefined) {
    return {
      kind: 'answered',
      text: structured === undefined || structured === null ? text : JSON.stringify(structured),
    };
  }
  const unexplained =
    subtype === 'success' &&
    apiError === undefined &&
    (result.terminal_reason ?? 'api_error') === 'api_error';
  const outage =
    OUTAGE_ERRORS.has(apiError ?? '') ||
    (typeof status === 'number' ? isOutageStatus(status) : unexplained || apiError === 'unknown');
  return { kind: outage ? 'unavailable' : 'failed', reason: text || result.errors?.join(' ') || subtype };
}

function usageOf(result: Result | undefined, replies: Tokens[]): Usage {
  const usd = result?.total_cost_usd ?? null;
  // `usage` misses side calls and the last reply of a run that was cut short; `modelUsage` has them.
  const models = Object.values(result?.modelUsage ?? {}).map((model): Tokens => ({
    input_tokens: sum([model.inputTokens, model.cacheReadInputTokens, model.cacheCreationInputTokens]),
    output_tokens: model.outputTokens,
  }));
  const parts = [models, result?.usage ? [result.usage] : [], replies].find(({ length }) => length > 0);
  if (parts === undefined) return { ...UNKNOWN_USAGE, usd };
  return {
    inputTokens: sum(
      parts.flatMap((part) => [
        part.input_tokens,
        part.cache_read_input_tokens,
        part.cache_creation_input_tokens,
      ]),
    ),
    outputTokens: sum(parts.map((part) => part.output_tokens)),
    usd,
  };
}
