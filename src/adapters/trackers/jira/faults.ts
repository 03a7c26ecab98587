import * as z from 'zod';
import { ServiceError, type FaultKind } from '../../../basics/errors.ts';

/** An answer from Jira that is not a success. */
export class Refusal extends ServiceError {
  readonly status: number;

  constructor(status: number, kind: FaultKind, message: string, retryAfterMs?: number) {
    super('tracker', kind, message, { retryAfterMs });
    this.status = status;
  }
}

export function isRefusal(error: unknown, ...statuses: number[]): error is Refusal {
  return error instanceof Refusal && error.kind === 'permanent' && statuses.includes(error.status);
}

/** Null when Jira refuses with one of the statuses. */
export async function orNull<T>(answer: Promise<T>, ...statuses: number[]): Promise<T | null> {
  try {
    return await answer;
  } catch (error) {
    if (isRefusal(error, ...statuses)) return null;
    throw error;
  }
}

/** For what a server may lack, or keep from this account, and we can do without. */
export function optional<T>(answer: Promise<T>): Promise<T | null> {
  return orNull(answer, 400, 403, 404, 405, 410, 501);
}

export const CREDENTIALS_FIX =
  'Check tracker.token and, on Cloud, tracker.email. Tokens expire, and a scoped token needs ' +
  'the url https://api.atlassian.com/ex/jira/CLOUD_ID and the scopes read:jira-work, write:jira-work and read:jira-user.';

const Complaint = z.object({
  errorMessages: z.array(z.string()).catch([]),
  errors: z.record(z.string(), z.string()).catch({}),
  message: z.string().catch(''),
});

export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** Null for a success. `what` names the request. */
export function refusalOf(what: string, { status, ok, headers }: Response, body: string): Refusal | null {
  // With a bad token Jira may carry on as an anonymous user, and answer 200 with nothing in it.
  const signedOut = /AUTHENTICAT(ED_FAILED|ION_DENIED)/.test(headers.get('x-seraph-loginreason') ?? '');
  if (ok && !signedOut) return null;
  if (signedOut || status === 401) {
    return new Refusal(status, 'auth', `Jira refused our credentials${complaint(body)}. ${CREDENTIALS_FIX}`);
  }
  if (status < 400) {
    const target = headers.get('location')?.split(/[?#]/)[0];
    const fix = "Set tracker.url to the site's own address, and let /rest past any single sign-on.";
    return new Refusal(status, 'auth', `Jira redirected ${what} to ${target}. ${fix}`);
  }
  const message = `Jira answered ${status} to ${what}${complaint(body)}.`;
  if (status === 429) return new Refusal(status, 'transient', message, waitAskedMs(headers) ?? 1000);
  const passing = (status >= 500 && status !== 501) || status === 408 || status === 409;
  if (!passing) return new Refusal(status, 'permanent', message);
  return new Refusal(
    status,
    'transient',
    message,
    headers.has('retry-after') ? waitAskedMs(headers) : undefined,
  );
}

function complaint(body: string): string {
  const { data } = Complaint.safeParse(parseJson(body));
  if (!data) return '';
  const fields = Object.entries(data.errors).map(([field, problem]) => `${field}: ${problem}`);
  const text = [...data.errorMessages, ...fields, data.message].filter(Boolean).join(' ');
  return text && `: ${text.slice(0, 600).replace(/\.$/, '')}`;
}

/** Seconds or a date. A date is measured on the server's clock. */
function waitAskedMs(headers: Headers): number | undefined {
  const asked = headers.get('retry-after') ?? headers.get('x-ratelimit-reset') ?? '';
  const now = Date.parse(headers.get('date') ?? '') || Date.now();
  const ms = /^[\d.]+$/.test(asked) ? Number(asked) * 1000 : Date.parse(asked) - now;
  return Number.isNaN(ms) ? undefined : Math.min(Math.max(ms, 0), 3_600_000);
}
