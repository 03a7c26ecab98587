import type { Clock } from '../../ports/clock.ts';
import { systemClock } from '../system-clock.ts';

/** Setting the time of day must neither hold requests up nor let a burst through. */
const steadyClock: Clock = { ...systemClock, now: () => performance.now() };

export interface Allowance {
  perMinute: number;
  /** What may be spent at once after a quiet spell. No minute holds more than this and `perMinute` together. */
  burst: number;
}

/** Spaces requests out to fit an allowance of points. They go in the order in which they ask. */
export class Pace {
  readonly #msPerPoint: number;
  readonly #burstMs: number;
  readonly #signal: AbortSignal;
  readonly #clock: Clock;
  /** When all that has been spent will have been earned back. */
  #repaidAt = -Infinity;

  constructor({ perMinute, burst }: Allowance, signal: AbortSignal, clock = steadyClock) {
    this.#msPerPoint = 60_000 / perMinute;
    this.#burstMs = burst * this.#msPerPoint;
    this.#signal = signal;
    this.#clock = clock;
  }

  /** Resolves when the points may be spent. */
  async spend(points: number): Promise<void> {
    const now = this.#clock.now();
    this.#repaidAt = Math.max(this.#repaidAt, now) + points * this.#msPerPoint;
    const waitMs = this.#repaidAt - this.#burstMs - now;
    if (waitMs > 0) await this.#clock.sleep(waitMs, this.#signal);
    this.#signal.throwIfAborted();
  }
}
