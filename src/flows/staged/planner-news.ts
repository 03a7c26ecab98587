import { contentsOf, isBasisOf } from '../../run/basis.ts';
import type { Comment } from '../../run/ticket.ts';
import type { Context } from '../../steps/support/context.ts';
import { feedbackOn } from '../../steps/support/plans.ts';

/** What has happened since the planner last gave a plan, questions or an answer. Any of it calls the planner again. */
export function newsForPlanner(context: Context): { isEdited: boolean; comments: Comment[] } {
  const { run, ticket, config } = context;
  const { plan, said } = run.planning;
  const lanes = Object.keys(config.lanes);
  return {
    isEdited: said ? said.about !== contentsOf(ticket, lanes) : !isBasisOf(plan?.basis, ticket, lanes),
    comments: feedbackOn(context, said?.kind === 'questions'),
  };
}
