import * as z from 'zod';
import { HttpFault, isTemporary, waitAskedMs, type Failure } from '../../../http/faults.ts';
import type { Answer } from '../../../http/transport.ts';
import { parseJson } from '../../../../basics/json.ts';

const LACKS_SCOPE = 'The token lacks a scope';

export function isRefusal(error: unknown, ...statuses: number[]): error is HttpFault {
  return error instanceof HttpFault && error.kind === 'permanent' && statuses.includes(error.status);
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
  return orNull(answer, 400, 403, 404, 405, 410, 501).catch((error: unknown) => {
    if (error instanceof HttpFault && error.message.startsWith(LACKS_SCOPE)) return null;
    throw error;
  });
}

const SCOPES = 'the scopes read:jira-work, write:jira-work and read:jira-user';

export const CREDENTIALS_FIX =
  'Check tracker.token and, on Cloud, tracker.email. Tokens expire, and a scoped token needs ' +
  `the url https://api.atlassian.com/ex/jira/CLOUD_ID and ${SCOPES}.`;

const Complaint = z.object({
  errorMessages: z.array(z.string()).catch([]),
  errors: z.record(z.string(), z.string()).catch({}),
  message: z.string().catch(''),
});

/** Null for a success. `what` names the request. */
export function failureOf(what: string, { status, headers, text }: Answer): Failure | null {
  // The gateway answers as it does to a bad token, but for these words.
  if (status === 401 && /scope does not match/i.test(text))
    return { kind: 'auth', message: `${LACKS_SCOPE} for ${what}. Make one with ${SCOPES}.` };
  // With a bad token Jira may carry on as an anonymous user, and answer 200 with nothing in it.
  const signedOut = /AUTHENTICAT(ED_FAILED|ION_DENIED)/.test(headers.get('x-seraph-loginreason') ?? '');
  if (signedOut || status === 401) {
    return { kind: 'auth', message: `Jira refused our credentials${complaint(text)}. ${CREDENTIALS_FIX}` };
  }
  if (status < 300) return null;
  if (status < 400) {
    const target = headers.get('location')?.split(/[?#]/)[0];
    const fix = "Set tracker.url to the site's own address, and let /rest past any single sign-on.";
    return { kind: 'auth', message: `Jira redirected ${what} to ${target}. ${fix}` };
  }
  const message = `Jira answered ${status} to ${what}${complaint(text)}.`;
  const asked = headers.get('retry-after');
  if (status === 429) {
    const retryAfterMs = waitAskedMs(headers, asked ?? headers.get('x-ratelimit-reset')) ?? 1000;
    return { kind: 'transient', message, retryAfterMs };
  }
  if (!isTemporary(status) && status !== 409) return { kind: 'permanent', message };
  return { kind: 'transient', message, retryAfterMs: waitAskedMs(headers, asked) };
}

function complaint(body: string): string {
  const data = parseJson(Complaint, body);
  if (!data) return '';
  const fields = Object.entries(data.errors).map(([field, problem]) => `${field}: ${problem}`);
  const text = [...data.errorMessages, ...fields, data.message].filter(Boolean).join(' ');
  return text && `: ${text.slice(0, 600).replace(/\.$/, '')}`;
}
