import { backoffMs } from '../basics/backoff.ts';

/** No back-off is ever set that far ahead, so the clock has been put back since, and the wait is taken to be over. */
export function predatesClockChange(notBefore: number, now: number, pollIntervalMs: number): boolean {
  return notBefore > now + backoffMs(Infinity, pollIntervalMs);
}

export function isBackingOff(notBefore: number, now: number, pollIntervalMs: number): boolean {
  return notBefore > now && !predatesClockChange(notBefore, now, pollIntervalMs);
}
