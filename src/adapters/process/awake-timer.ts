const TICK_MS = 250;
/** A tick that is later than this was held up by a suspension, at a moment that we cannot know. */
const LATE_MS = 500;

export interface AwakeTimer {
  /** Starts the whole delay again. */
  refresh(): void;
  clear(): void;
}

/**
 * A timer that counts only the time in which this process ran. An ordinary one fires the moment that a suspended
 * machine wakes, before what it watches has had a chance to act. A tick for which `counts` says no is left out too.
 */
export function startAwakeTimer(
  delayMs: number,
  fire: () => void,
  counts: () => boolean = () => true,
): AwakeTimer {
  let leftMs = delayMs;
  let refreshedAt = -Infinity;
  let timer: NodeJS.Timeout;
  const tick = (): void => {
    const [startedAt, tickMs] = [performance.now(), Math.min(leftMs, TICK_MS)];
    timer = setTimeout(() => {
      const now = performance.now();
      if (counts() && now - startedAt < tickMs + LATE_MS)
        leftMs -= refreshedAt > startedAt ? Math.min(tickMs, now - refreshedAt) : tickMs;
      if (leftMs > 0) tick();
      else fire();
    }, tickMs);
  };
  tick();
  return {
    refresh() {
      leftMs = delayMs;
      refreshedAt = performance.now();
    },
    clear: () => clearTimeout(timer),
  };
}
