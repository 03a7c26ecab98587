import { ServiceError, type FaultKind, type Service } from '../../basics/errors.ts';

const LONGEST_THROTTLE_MS = 3_600_000;

/** What an answer that is not a success means. */
export interface Failure {
  kind: FaultKind;
  message: string;
  retryAfterMs?: number | undefined;
}

/** The service answered, and not with a success. */
export class HttpFault extends ServiceError {
  readonly status: number;

  constructor(service: Service, status: number, { kind, message, retryAfterMs }: Failure) {
    super(service, kind, message, { retryAfterMs });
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

/** The same request may well succeed later. */
export function isTemporary(status: number): boolean {
  return (status >= 500 && status !== 501) || status === 408;
}

/** `asked` is seconds or a date. Where it is neither, the wait lasts until `resetAt`, in epoch milliseconds. */
export function waitAskedMs(headers: Headers, asked: string | null, resetAt = NaN): number | undefined {
  // The server's clock, where it gives one, since its dates are on that clock too.
  const now = Date.parse(headers.get('date') ?? '') || Date.now();
  const askedMs = /^[\d.]+$/.test(asked ?? '') ? Number(asked) * 1000 : Date.parse(asked ?? '') - now;
  const waitMs = [askedMs, resetAt - now].find(Number.isFinite);
  return waitMs === undefined ? undefined : Math.min(Math.max(waitMs, 0), LONGEST_THROTTLE_MS);
}
