const LONGEST_BACKOFF_MS = 10 * 60_000;

/** Starts at the poll interval and doubles with each failure in a row. */
export function backoffMs(failures: number, pollIntervalMs: number): number {
  const doubled = pollIntervalMs * 2 ** Math.min(failures - 1, 20);
  return Math.min(doubled, Math.max(LONGEST_BACKOFF_MS, pollIntervalMs));
}

/** No back-off is ever set that far ahead, so the clock has been put back since, and the wait is taken to be over. */
export function predatesClockChange(notBefore: number, now: number, pollIntervalMs: number): boolean {
  return notBefore > now + backoffMs(Infinity, pollIntervalMs);
}

export function isBackingOff(notBefore: number, now: number, pollIntervalMs: number): boolean {
  return notBefore > now && !predatesClockChange(notBefore, now, pollIntervalMs);
}
