const LONGEST_BACKOFF_MS = 10 * 60_000;

/** Starts at the poll interval and doubles with each failure in a row. */
export function backoffMs(failures: number, pollIntervalMs: number): number {
  const doubled = pollIntervalMs * 2 ** Math.min(failures - 1, 20);
  return Math.min(doubled, Math.max(LONGEST_BACKOFF_MS, pollIntervalMs));
}
