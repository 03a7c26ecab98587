import pRetry from 'p-retry';
import { isOutage, ServiceError } from '../basics/errors.ts';
import type { Notices } from '../config/notices.ts';
import type { Alert } from '../ports/alerts.ts';
import type { Steps } from '../ports/steps.ts';
import type { Delivery } from '../run/parts/position.ts';
import type { Ticket } from '../run/ticket.ts';
import { certificateAdvice, fetchFor, type Fetch } from './http/fetch.ts';

const TIMEOUT_MS = 5000;
const HEADLINE_CHARACTERS = 600;

/** The markers of comments that leave the next move to a person. Each is made once, and so is its notice. */
const ASKS =
  /^(invalid|plan|question|ask|red-base|broken-base|refused-hosts|committed|green|no-checks|stop)-/;

/** Adds a notice to each comment that asks something of a person. */
export function withNotices(steps: Steps): Steps {
  return {
    ...steps,
    async run(name, input) {
      const result = await steps.run(name, input);
      // Whoever asked for a stop knows of it.
      if (input.run.position.stop?.askedFor) return result;
      const { deliveries = [] } = result;
      return { ...result, deliveries: [...deliveries, ...noticesFor(input.ticket, deliveries)] };
    },
  };
}

function noticesFor({ key, summary, url }: Ticket, deliveries: Delivery[]): Delivery[] {
  return deliveries.flatMap((delivery) => {
    if (delivery.kind !== 'comment' || !ASKS.test(delivery.marker)) return [];
    const headline = delivery.body.split('\n\n', 1).join('').replaceAll('**', '');
    const body = [headline.slice(0, HEADLINE_CHARACTERS), url ?? ''].join('\n').trim();
    return { kind: 'notice', subject: `${key}: ${summary.replace(/\s+/g, ' ')}`, body };
  });
}

/** Tries three times, a second apart and then two, which is as fast as Slack takes messages. */
export function sendNotice(
  { webhook }: Notices,
  alert: Alert,
  signal: AbortSignal,
  env: Record<string, string>,
): Promise<void> {
  const fetch = fetchFor(env);
  const text = asText(`${alert.subject}\n${alert.body}`);
  return pRetry(() => post(fetch, webhook, { text, mrkdwn: false, unfurl_links: false }, signal), {
    retries: 2,
    signal,
    shouldRetry: ({ error }) => isOutage(error),
  });
}

/** Slack reads `<…>` as a link or a mention. Its imitators also call everyone for a bare `@channel`. */
function asText(text: string): string {
  return text
    .replaceAll('&', '&amp;')
    .replaceAll('<', '&lt;')
    .replaceAll('>', '&gt;')
    .replace(/@(?=(?:channel|here|everyone|all)\b)/gi, '@\u200B');
}

/** Neither the answer nor the cause of a failure is passed on, since either may repeat the address. */
async function post(fetch: Fetch, webhook: string, message: object, signal: AbortSignal): Promise<void> {
  const { host } = new URL(webhook);
  const response = await fetch(webhook, {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify(message),
    redirect: 'manual',
    signal: AbortSignal.any([signal, AbortSignal.timeout(TIMEOUT_MS)]),
  }).catch((error: unknown) => {
    throw new ServiceError(
      'notices',
      'transient',
      `The webhook at ${host} cannot be reached${certificateAdvice(error)}.`,
    );
  });
  await response.body?.cancel();
  const { ok, status } = response;
  if (ok) return;
  throw new ServiceError(
    'notices',
    status === 429 || status >= 500 ? 'transient' : 'permanent',
    `The webhook at ${host} answered ${status}. Check notices.webhook.`,
  );
}
