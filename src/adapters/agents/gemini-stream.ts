import * as z from 'zod';
import { parseJson } from '../../basics/json.ts';
import { UNKNOWN_USAGE } from '../../ports/agent.ts';
import { lastWords } from './conclude.ts';
import type { Reader } from './driver.ts';
import { afterLastEvent, isOutageStatus } from './events.ts';

const Result = z.object({
  type: z.literal('result'),
  status: z.string(),
  error: z.object({ type: z.string().optional(), message: z.string() }).optional(),
  stats: z.object({ total_tokens: z.number(), input_tokens: z.number() }).optional(),
});

const Event = z.discriminatedUnion('type', [
  Result,
  z.object({ type: z.literal('message'), role: z.literal('assistant'), content: z.string() }),
  z.object({ type: z.literal('tool_use') }),
]);

const NO_LOGIN = 41;
const RETRYING = /Attempt \d+ failed[^\n]*/g;
/** Google answers a bad key with 400, and a connection that fails has no status at all. */
const OUTAGE = /API key not valid|API key expired|API_KEY_INVALID|quota|fetch failed|ECONN|ETIMEDOUT/i;

export function readGemini(): Reader {
  let answer = '';
  let result: z.infer<typeof Result> | undefined;

  return {
    line(text) {
      const event = parseJson(Event, text);
      // The final message is what follows the last tool call, and it arrives in pieces.
      if (event?.type === 'tool_use') answer = '';
      if (event?.type === 'message') answer += event.content;
      if (event?.type !== 'result') return undefined;
      result = event;
      return 'finished';
    },
    settled({ exitCode }) {
      if (result === undefined) return undefined;
      if (result.status === 'success') return { kind: 'answered', text: answer };
      if (result.error?.type === 'FatalTurnLimitedError') return { kind: 'capped', cap: 'turns' };
      const reason = result.error?.message ?? 'Gemini CLI reported an error.';
      // It exits with the HTTP status modulo 256.
      const statuses =
        exitCode === null ? [] : [exitCode + 256, exitCode + 512].filter((status) => status < 530);
      const refused = exitCode !== 1 && statuses.some(isOutageStatus);
      return { kind: refused || OUTAGE.test(reason) ? 'unavailable' : 'failed', reason };
    },
    outage(exit) {
      if (exit.exitCode === NO_LOGIN) return lastWords(exit);
      return afterLastEvent(exit.output).match(RETRYING)?.at(-1);
    },
    usage() {
      if (result?.stats === undefined) return UNKNOWN_USAGE;
      // Cached tokens are inside `input_tokens`. Thinking is billed as output, but shows only in the total.
      const { input_tokens: inputTokens, total_tokens: total } = result.stats;
      return { inputTokens, outputTokens: total - inputTokens, usd: null };
    },
  };
}
