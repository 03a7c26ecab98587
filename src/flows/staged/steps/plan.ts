import { consultAgent } from '../../../agents/consult.ts';
import { plannerPrompt } from '../../../agents/prompts/render.ts';
import { draftOf, isWholePlan, PlannerAnswer } from '../../../agents/role-answers.ts';
import { branchNames, currentTips } from '../../../branches/branches.ts';
import { commandsOf, conventionsAt } from '../../../knowledge/conventions.ts';
import { planProse, readPlan } from '../../../reports/plan.ts';
import { advance } from '../../../run/cursor.ts';
import { basisOf } from '../../../run/lane-choice.ts';
import type { Criterion, Plan } from '../../../run/plan.ts';
import { peoplesComments } from '../../../run/steering/steer.ts';
import type { Effects, StepResult } from '../../../run/step-result.ts';
import { laneIn, playbookIn, repositoryIn, type Context, type Step } from '../../../steps/support/context.ts';
import { feedbackOn, presentPlan, proposePlan } from '../../../steps/support/plans.ts';
import { criteriaOf } from '../../../tickets/criteria.ts';
import { plansOn } from '../approval.ts';

export const plan: Step = {
  async run(context) {
    const { run, ticket, config } = context;
    const basis = basisOf(ticket, Object.keys(config.lanes));
    const isCurrent = run.plan?.basis === basis;
    if (isCurrent && feedbackOn(context).length === 0) return { kind: 'passed' };

    const passed = ({ changes, ...effects }: Effects, until = Infinity): StepResult => {
      const seen = peoplesComments(ticket.comments).filter(({ at }) => at <= until);
      return { kind: 'passed', ...effects, changes: { ...changes, planned: advance(run.planned, seen) } };
    };
    const previous = await latestPlan(context);
    // The state was lost between attaching a plan and recording it.
    if (previous && previous.plan.version > (run.plan?.version ?? 0) && previous.plan.basis === basis) {
      return passed(presentPlan(context, previous.plan, null), previous.at);
    }

    const criteria = criteriaOf(ticket.description);
    const answer = await askPlanner(context, {
      criteria,
      previous: previous?.plan ?? null,
      mayStand: isCurrent,
    });
    await context.confirm();
    if (answer.blocked?.trim())
      return { kind: 'blocked', reason: `The planner cannot plan this ticket: ${answer.blocked}` };
    if (answer.unchanged && isCurrent) return passed({ trail: 'The comments asked for no new plan.' });
    return passed(await proposePlan(context, draftOf(answer, criteria, basis), null));
  },
};

async function latestPlan({
  run,
  ticket,
  store,
  tracker,
}: Context): Promise<{ plan: Plan; at: number } | null> {
  const latest = plansOn(ticket, run.keys).at(-1);
  if (!latest) return null;
  const document =
    (await store.artefact(run.id, latest.name)) ?? (await tracker.readAttachment(ticket, latest));
  const found = document === null ? null : readPlan(document);
  return found && { plan: found, at: latest.at };
}

async function askPlanner(
  context: Context,
  { criteria, previous, mayStand }: { criteria: Criterion[]; previous: Plan | null; mayStand: boolean },
): Promise<PlannerAnswer> {
  const { key, summary, description } = context.ticket;
  const lane = laneIn(context);
  const repository = await repositoryIn(context);
  const tips = await currentTips(context, repository, branchNames(context));
  const input = {
    ticket: { key, summary, description },
    criteria,
    conventions: await conventionsAt(repository, tips.base, {
      context,
      audience: 'planner',
      paths: previous?.files ?? [],
    }),
    protectedGlobs: (await context.protectionOf(lane)).globs,
    commands: commandsOf(lane),
    previousPlan: previous && planProse(previous),
    comments: feedbackOn(context).map(({ author, body }) => ({ author: author.name, body })),
  };
  return consultAgent(context, {
    role: 'planner',
    repository,
    commit: tips.lane ?? tips.base,
    prompt: (problem) => plannerPrompt(playbookIn(context), { ...input, problem }),
    answer: PlannerAnswer,
    objection: (answer) =>
      mayStand || answer.blocked?.trim() || isWholePlan(answer)
        ? null
        : 'There is no current plan to leave unchanged: a whole plan is needed.',
  });
}
