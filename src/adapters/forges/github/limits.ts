import { setMaxListeners } from 'node:events';
import type { Clock } from '../../../ports/clock.ts';
import type { Throttle } from '../../http/client.ts';
import { pace, type Allowance } from '../../http/pace.ts';

/** GitHub allows 900 points a minute, and counts a request that it answers with 304. */
const EVERYTHING: Allowance = { perMinute: 600, burst: 250 };
/** Polling open pull requests never ends, so it gets only part of the rate limit. */
const FOLLOWING: Allowance = { perMinute: 480, burst: 30 };
const POINTS_FOR_A_WRITE = 5;

export interface Limits {
  /** For the requests that read an open pull request's state, checks and reviews. */
  following: Throttle;
  working: Throttle;
  /** True when more of the rate limit is in use than polling pull requests alone would take. */
  isBusy: () => boolean;
}

export function gitHubLimits(stopping: AbortSignal, clock?: Clock): Limits {
  const signal = AbortSignal.any([stopping]);
  setMaxListeners(0, signal);
  const { spend, left } = pace(EVERYTHING, signal, clock);
  const following = pace(FOLLOWING, signal, clock);
  const working: Throttle = (method) => spend(method === 'GET' ? 1 : POINTS_FOR_A_WRITE);
  return {
    working,
    isBusy: () => left() < EVERYTHING.burst - 2 * FOLLOWING.burst,
    async following(method) {
      await following.spend(1);
      await working(method);
    },
  };
}
