import { outcomeShown, type StepResult } from '../run/step-result.ts';
import type { NewEvent } from './held-run.ts';

/** The line that a finished step leaves in the run's log. */
export function stepEvent(
  step: string,
  stage: string | null,
  result: StepResult,
  durationMs: number,
): NewEvent {
  const { verdict } = result;
  const detail = verdict?.reason ?? (result.kind === 'passed' ? result.trail : result.reason);
  const cause = result.kind === 'rejected' && { cause: result.cause };
  return {
    kind: 'step',
    summary: `${step} ${verdict?.result ?? result.kind}${detail ? `: ${detail}` : ''}`,
    data: { step, stage, outcome: outcomeShown(result), durationMs, ...cause, ...verdict },
  };
}
