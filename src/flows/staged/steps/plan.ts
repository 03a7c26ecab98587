import { consultAgent } from '../../../agents/consult.ts';
import { plannerPrompt } from '../../../agents/prompts/render.ts';
import { draftOf, isWholePlan, PlannerAnswer } from '../../../agents/role-answers.ts';
import { branchNames, currentTips } from '../../../branches/branches.ts';
import { repositoryIn, worktreeOf } from '../../../branches/context.ts';
import { conventionsAt } from '../../../knowledge/conventions.ts';
import { planProse, readPlan } from '../../../reports/plan.ts';
import { advance } from '../../../run/cursor.ts';
import { basisOf } from '../../../run/lane-choice.ts';
import type { Criterion, Plan } from '../../../run/plan.ts';
import { peoplesComments } from '../../../run/steering/steer.ts';
import type { StepResult } from '../../../run/step-result.ts';
import { toolsIn, type Context, type Step } from '../../../steps/support/context.ts';
import { feedbackOn, plansOn } from '../../../steps/support/plans.ts';
import { criteriaOf } from '../../../tickets/criteria.ts';
import { presentPlan, proposePlan, type Proposal } from '../proposal.ts';

export const plan: Step<'planning' | 'decisions'> = {
  onlyDecides: true,
  async run(context) {
    const { run, ticket, config } = context;
    const basis = basisOf(ticket, Object.keys(config.lanes));
    const isCurrent = run.planning.plan?.basis === basis;
    if (isCurrent && feedbackOn(context).length === 0) return { kind: 'passed' };

    const passed = (
      { changes, ...effects }: Proposal,
      until = Infinity,
    ): StepResult<'planning' | 'decisions'> => {
      const seen = peoplesComments(ticket.comments).filter(({ at }) => at <= until);
      const planning = { ...changes?.planning, planned: advance(run.planning.planned, seen) };
      return { kind: 'passed', ...effects, changes: { ...changes, planning } };
    };
    const previous = await latestPlan(context);
    // The state was lost between attaching a plan and recording it.
    if (
      previous &&
      previous.plan.version > (run.planning.plan?.version ?? 0) &&
      previous.plan.basis === basis
    ) {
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
  journal,
  tracker,
}: Context): Promise<{ plan: Plan; at: number } | null> {
  const latest = plansOn(ticket, run.keys).at(-1);
  if (!latest) return null;
  const document = (await journal.artefact(latest.name)) ?? (await tracker.readAttachment(ticket, latest));
  const found = document === null ? null : readPlan(document);
  return found && { plan: found, at: latest.at };
}

async function askPlanner(
  context: Context,
  { criteria, previous, mayStand }: { criteria: Criterion[]; previous: Plan | null; mayStand: boolean },
): Promise<PlannerAnswer> {
  const { key, summary, description } = context.ticket;
  const { lane, agents, learned, playbook, protection } = toolsIn(context);
  const repository = await repositoryIn(context);
  const tips = await currentTips(context, repository, branchNames(context));
  const input = {
    ticket: { key, summary, description },
    criteria,
    conventions: await conventionsAt(repository, tips.base, {
      ticket: context.ticket,
      learned,
      audience: 'planner',
      paths: previous?.files ?? [],
    }),
    protectedGlobs: (await protection()).globs,
    commands: lane.commands,
    previousPlan: previous && planProse(previous),
    comments: feedbackOn(context).map(({ author, body }) => ({ author: author.name, body })),
  };
  return consultAgent(agents, {
    role: 'planner',
    worktree: worktreeOf(repository, context.run, 'read'),
    commit: tips.lane ?? tips.base,
    prompt: (problem) => plannerPrompt(playbook, { ...input, problem }),
    answer: PlannerAnswer,
    objection: (answer) =>
      mayStand || answer.blocked?.trim() || isWholePlan(answer)
        ? null
        : 'There is no current plan to leave unchanged: a whole plan is needed.',
  });
}
