import { backoffMs } from '../basics/backoff.ts';
import { currentStage, stopped, type Flow } from './flow.ts';
import type { Run } from './run.ts';
import { transition } from './transition.ts';

export interface FaultRules {
  /** Faults in a row before the run stops. */
  limit: number;
  pollIntervalMs: number;
}

/** The run after an error that concerns this ticket alone: it backs off, and in the end stops. */
export function afterFault(flow: Flow, run: Run, message: string, rules: FaultRules, now: number): Run {
  const faults = (run.trouble?.faults ?? 0) + 1;
  if (faults >= rules.limit) {
    const reason = `The work failed ${faults} times in a row: ${message}`;
    if (run.errand !== null) return transition(flow, run, { kind: 'blocked', reason });
    // A run that has stopped already has nowhere else to go, so it keeps trying to say so.
    if (run.stop === null && currentStage(flow, run)) {
      return stopped(flow, { ...run, sequence: run.sequence + 1 }, reason);
    }
  }
  return {
    ...run,
    trouble: { reason: message, faults, notBefore: now + backoffMs(faults, rules.pollIntervalMs) },
  };
}

/** An outage is nobody's fault: it is noted for `status` and counts towards nothing. */
export function afterOutage(run: Run, message: string): Run {
  return { ...run, trouble: { reason: message, faults: run.trouble?.faults ?? 0, notBefore: 0 } };
}
