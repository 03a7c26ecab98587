import { howToApprove } from '../../../reports/plan.ts';
import { notTakenIn } from '../../../run/steering/advice.ts';
import { onlyAgrees } from '../../../run/steering/pleasantries.ts';
import { sayOnce, type Step } from '../../../steps/support/context.ts';
import { refuseRestricted } from '../../../steps/support/plans.ts';
import { newsForPlanner } from '../planner-news.ts';

/**
 * Waits for a person to respond to the planner. It never passes: silence approves nothing, and an approval enters the
 * flow at its `approve` entry.
 */
export const awaitApproval: Step = {
  onlyDecides: true,
  async run(context) {
    const { run, ticket } = context;
    const { plan, said } = run.planning;
    const { isEdited, comments } = newsForPlanner(context);
    const revise = { kind: 'rejected', cause: 'revise' } as const;
    if (isEdited)
      return { ...revise, findings: [], reason: 'The ticket was edited, so it is planned again.' };
    const [comment] = comments;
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
