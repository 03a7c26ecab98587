import type { Clock } from '../../ports/clock.ts';
import { systemClock } from '../system-clock.ts';

/** Setting the time of day must neither hold requests up nor let a burst through. */
const steadyClock: Clock = { ...systemClock, now: () => performance.now() };

export interface Allowance {
  perMinute: number;
  /** What may be spent at once after a quiet spell. No minute holds more than this and `perMinute` together. */
  burst: number;
}

export interface Pace {
  /** Resolves when the points may be spent, in the order of asking. */
  spend: (points: number) => Promise<void>;
  /** What could be spent now without waiting. */
  left: () => number;
}

/** Spaces requests out to fit an allowance. */
export function pace({ perMinute, burst }: Allowance, signal: AbortSignal, clock = steadyClock): Pace {
  const msPerPoint = 60_000 / perMinute;
  /** When all that has been spent will have been earned back. */
  let repaidAt = -Infinity;
  return {
    async spend(points) {
      const now = clock.now();
      repaidAt = Math.max(repaidAt, now) + points * msPerPoint;
      const waitMs = repaidAt - burst * msPerPoint - now;
      if (waitMs > 0) await clock.sleep(waitMs, signal);
      signal.throwIfAborted();
    },
    left: () => burst - Math.max(repaidAt - clock.now(), 0) / msPerPoint,
  };
}
