import { basisOf } from '../../../run/lane-choice.ts';
import type { Step } from '../../../steps/support/context.ts';
import { feedbackOn } from '../../../steps/support/plans.ts';

/** Never passes: silence approves nothing, and an approval enters the flow at its `approve` entry. */
export const awaitApproval: Step = {
  onlyDecides: true,
  async run(context) {
    const { run, ticket, config } = context;
    const revise = { kind: 'rejected', cause: 'revise' } as const;
    if (run.planning.plan?.basis !== basisOf(ticket, Object.keys(config.lanes))) {
      return { ...revise, findings: [], reason: 'The ticket was edited, so it is planned again.' };
    }
    const [comment] = feedbackOn(context);
    if (comment) return { ...revise, findings: [], reason: `${comment.author.name} commented on the plan.` };
    return { kind: 'waiting', reason: `${run.planning.plan.name} waits for approval.` };
  },
};
