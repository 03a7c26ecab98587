import type { StepResult } from '../../run/step-result.ts';
import type { Context } from '../../steps/support/context.ts';

/** Sends a ticket back to the router, without the plan that its last flow made. */
export function misrouted({ run }: Context, reason: string): Extract<StepResult, { kind: 'rejected' }> {
  return {
    kind: 'rejected',
    cause: 'misrouted',
    reason,
    findings: [],
    changes: {
      factory: { ...run.factory, misrouted: reason },
      plan: run.plan && { ...run.plan, authored: false },
    },
  };
}
