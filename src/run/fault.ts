import { backoffMs } from '../basics/backoff.ts';
import { currentStage, stopped, type Flow } from './flow.ts';
import { changed, counted, type Run } from './run.ts';
import { transition } from './transition.ts';

export interface FaultRules {
  /** Faults in a row before the run stops. */
  limit: number;
  pollIntervalMs: number;
}

/** The run after an error that concerns this ticket alone: it backs off, and in the end stops. */
export function afterFault(flow: Flow, run: Run, message: string, rules: FaultRules, now: number): Run {
  const faults = (run.position.trouble?.faults ?? 0) + 1;
  if (faults >= rules.limit) {
    const reason = `The work failed ${faults} times in a row: ${message}`;
    if (run.position.sideStep !== null) return transition(flow, run, { kind: 'blocked', reason });
    // A run that has stopped already has nowhere else to go, so it keeps trying to say so.
    if (run.position.stop === null && currentStage(flow, run)) {
      return stopped(flow, counted(run), reason);
    }
  }
  const notBefore = now + backoffMs(faults, rules.pollIntervalMs);
  return changed(run, { position: { trouble: { reason: message, faults, notBefore } } });
}

/** An outage is nobody's fault: it is noted for `status` and counts towards nothing. */
export function afterOutage(run: Run, message: string): Run {
  const faults = run.position.trouble?.faults ?? 0;
  return changed(run, { position: { trouble: { reason: message, faults, notBefore: 0 } } });
}
