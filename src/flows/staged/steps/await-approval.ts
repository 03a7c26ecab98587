import { howToApprove } from '../../../reports/plan.ts';
import { contentsOf, isBasisOf } from '../../../run/basis.ts';
import { notTakenIn } from '../../../run/steering/advice.ts';
import { onlyAgrees } from '../../../run/steering/pleasantries.ts';
import { sayOnce, type Step } from '../../../steps/support/context.ts';
import { feedbackOn, refuseRestricted } from '../../../steps/support/plans.ts';

/**
 * Waits for a person's word on whatever the planner gave. It never passes: silence approves nothing, and an approval
 * enters the flow at its `approve` entry.
 */
export const awaitApproval: Step = {
  onlyDecides: true,
  async run(context) {
    const { run, ticket, config } = context;
    const { plan, said } = run.planning;
    const lanes = Object.keys(config.lanes);
    const revise = { kind: 'rejected', cause: 'revise' } as const;
    if (said ? said.about !== contentsOf(ticket, lanes) : !isBasisOf(plan?.basis, ticket, lanes))
      return { ...revise, findings: [], reason: 'The ticket was edited, so it is planned again.' };
    const [comment] = feedbackOn(context, said?.kind === 'questions');
    if (comment)
      return {
        ...revise,
        findings: [],
        reason: `${comment.author.name} ${said ? 'replied' : 'commented on the plan'}.`,
      };

    const deliveries = refuseRestricted(context);
    if (said || !plan) {
      const reason =
        said?.kind === 'answer'
          ? 'The question is answered. No change is planned.'
          : "The planner's questions wait for an answer.";
      return { kind: 'waiting', reason, deliveries };
    }
    const agreed = notTakenIn(run, ticket).some(({ body }) => onlyAgrees(body));
    if (agreed)
      deliveries.push(
        ...sayOnce(
          ticket,
          `how-to-approve-v${plan.version}`,
          howToApprove(plan.version, context.tracker.statusName('planApproved')),
        ),
      );
    return { kind: 'waiting', reason: `${plan.name} waits for approval.`, deliveries };
  },
};
