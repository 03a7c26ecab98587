import * as z from 'zod';
import { ServiceError, type FaultKind } from '../../../basics/errors.ts';
import { oneLine, shorten } from '../text.ts';

const DEFAULT_THROTTLE_MS = 60_000;
const LONGEST_THROTTLE_MS = 3_600_000;

export interface Answer {
  status: number;
  headers: Headers;
  text: string;
}

/** The forge answered, with an error status. */
export class HttpFault extends ServiceError {
  readonly status: number;

  constructor(kind: FaultKind, status: number, message: string, retryAfterMs?: number) {
    super('forge', kind, message, { retryAfterMs });
    this.status = status;
  }
}

/** Forbidden, missing or not offered, as opposed to throttled or signed out. */
export function isRefusal(error: unknown): error is HttpFault {
  return (
    error instanceof HttpFault &&
    error.kind !== 'transient' &&
    [403, 404, 405, 410, 501].includes(error.status)
  );
}

export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

const Reason = z.union([
  z.string(),
  z.object({ message: z.string() }).transform(({ message }) => message),
  z.unknown().transform((value) => JSON.stringify(value)),
]);
const Reasons = z.union([z.array(Reason), Reason.transform((reason) => [reason])]).optional();
const Complaint = z.object({ message: Reasons, error: Reasons, error_description: Reasons, errors: Reasons });

/** The forge's own words. A proxy's HTML page has none worth repeating. */
function complaintIn(text: string): string {
  const reasons = Object.values(Complaint.safeParse(parseJson(text)).data ?? {}).flat();
  return oneLine(reasons.filter((reason) => reason !== 'null').join('; '));
}

function waitAskedFor(headers: Headers): number | undefined {
  // The server's clock, where it gives one, since its reset time is on that clock too.
  const now = Date.parse(headers.get('date') ?? '') || Date.now();
  const retryAfter = headers.get('retry-after') ?? '';
  const limit = (name: string): string | null => headers.get(`x-${name}`) ?? headers.get(name);
  const waitMs = [
    /^[\d.]+$/.test(retryAfter) ? Number(retryAfter) * 1000 : Date.parse(retryAfter) - now,
    limit('ratelimit-remaining') === '0' ? Number(limit('ratelimit-reset') ?? NaN) * 1000 - now : NaN,
  ].find(Number.isFinite);
  return waitMs === undefined ? undefined : Math.min(Math.max(waitMs, 0), LONGEST_THROTTLE_MS);
}

function adviceFor(status: number): string {
  if (status === 401) return " Check that the forge's credentials are right and have not expired.";
  if (status === 403) return ' Give the token the permissions listed in docs/forges.md.';
  if (status === 404) return " Check forge.url, the lane's forgeRepo, and that the token can see it.";
  return '';
}

/** `subject` names the request, such as `GitHub's answer to GET /user`. */
export function faultOf(subject: string, { status, headers, text }: Answer): HttpFault {
  const complaint = complaintIn(text);
  const message = `${subject} was ${status}${complaint === '' ? '' : ` (${shorten(complaint, 500)})`}.`;
  const waitMs = waitAskedFor(headers);
  // Only its wording tells GitHub's secondary limit from a missing permission.
  if (status === 429 || (status === 403 && (waitMs !== undefined || /rate limit/i.test(complaint)))) {
    return new HttpFault('transient', status, message, waitMs ?? DEFAULT_THROTTLE_MS);
  }
  if ((status >= 500 && status !== 501) || status === 408)
    return new HttpFault('transient', status, message, waitMs);
  const kind = status === 401 || status === 403 ? 'auth' : 'permanent';
  return new HttpFault(kind, status, message + adviceFor(status));
}
