import { randomUUID } from 'node:crypto';
import { UsageError } from '../../basics/errors.ts';
import type { Clock } from '../../ports/clock.ts';
import type { SubmissionId, Submissions } from '../../ports/submissions.ts';

/** A claim that is not renewed for this long is a dead process's. It is also the time that a tracker's search gets to catch up. */
const LAPSE_MS = 10_000;
const LOOK_AGAIN_MS = 100;

export interface Filed {
  key: string;
  duplicate: boolean;
}

export interface FilingDeps {
  submissions: Submissions;
  clock: Clock;
  signal: AbortSignal;
}

/**
 * Runs `file` unless the database has a key for that id, while every other process with the same id waits.
 * `file` is told how long ago an attempt began whose result nobody recorded.
 */
export async function fileOnce(
  { submissions, clock, signal }: FilingDeps,
  id: SubmissionId,
  file: (triedMsAgo: number | undefined) => Promise<Filed>,
): Promise<Filed> {
  const holder = randomUUID();
  let at = clock.now();
  let claim = await submissions.claim(id, { holder, at, lapseMs: LAPSE_MS });
  while (claim.key === null && claim.holder !== holder) {
    await clock.sleep(LOOK_AGAIN_MS, signal);
    signal.throwIfAborted();
    at = clock.now();
    claim = await submissions.claim(id, { holder, at, lapseMs: LAPSE_MS });
  }
  if (claim.key !== null) return { key: claim.key, duplicate: true };

  const isFirst = claim.firstAt === at;
  // A renewal that fails is made up for by the next. A store that stays down fails the filing itself.
  const renew = (): void => void submissions.renew(id, { holder, at: clock.now() }).catch(() => undefined);
  const renewing = setInterval(renew, LAPSE_MS / 5);
  try {
    const filed = await file(isFirst ? undefined : Math.abs(at - claim.firstAt));
    await submissions.record(id, filed.key);
    return filed;
  } catch (error) {
    // A refusal filed nothing. Any other failure may have, so its claim is left to lapse.
    if (error instanceof UsageError && isFirst) await submissions.forget(id, null);
    throw error;
  } finally {
    clearInterval(renewing);
  }
}
