import type { NewEvent } from '../ports/journal.ts';
import { outcomeShown, type AnyResult } from '../run/step-result.ts';

/** The line that a finished step leaves in the run's log. */
export function stepEvent(
  step: string,
  stage: string | null,
  result: AnyResult,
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
