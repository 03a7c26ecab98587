export interface Clock {
  now(): number;
  /** Resolves after that long, or as soon as the signal aborts. */
  sleep(ms: number, signal: AbortSignal): Promise<void>;
}
