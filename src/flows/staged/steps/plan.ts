import { consultAgent } from '../../../agents/consult.ts';
import { plannerPrompt } from '../../../agents/prompts/render.ts';
import { draftOf, isWholePlan, needsNoPlan, PlannerAnswer } from '../../../agents/role-answers.ts';
import { branchNames, currentTips } from '../../../branches/branches.ts';
import { repositoryIn, worktreeOf } from '../../../branches/context.ts';
import { conventionsAt } from '../../../knowledge/conventions.ts';
import { planProse, readPlan } from '../../../reports/plan.ts';
import type { Sources } from '../../../reports/sources.ts';
import { basisOf, isBasisOf } from '../../../run/basis.ts';
import type { Criterion, Plan } from '../../../run/plan.ts';
import { takenIn } from '../../../run/steering/advice.ts';
import type { StepResult } from '../../../run/step-result.ts';
import { briefIn } from '../../../steps/support/brief.ts';
import { toolsIn, type Context, type Step } from '../../../steps/support/context.ts';
import { plansOn } from '../../../steps/support/plans.ts';
import { withinLimits } from '../../../tickets/brief/discussion.ts';
import { criteriaOf } from '../../../tickets/criteria.ts';
import { insteadOfPlan } from '../instead-of-plan.ts';
import { newsForPlanner } from '../planner-news.ts';
import { presentPlan, proposePlan, type Proposal } from '../proposal.ts';

type Planned = StepResult<'planning' | 'decisions'>;

export const plan: Step<'planning' | 'decisions'> = {
  onlyDecides: true,
  async run(context) {
    const { run, ticket, config } = context;
    const lanes = Object.keys(config.lanes);
    const { plan: current } = run.planning;
    const isCurrent = isBasisOf(current?.basis, ticket, lanes);
    const { isEdited, comments } = newsForPlanner(context);
    if (!isEdited && comments.length === 0) return { kind: 'passed' };

    const passed = ({ changes, ...effects }: Proposal, until = Infinity): Planned => {
      const planning = { said: null, ...changes?.planning, ...takenIn(run, ticket, until) };
      return { kind: 'passed', ...effects, changes: { ...changes, planning } };
    };
    const previous = await latestPlan(context);
    // The state was lost between attaching a plan and recording it.
    if (
      previous &&
      previous.plan.version > (current?.version ?? 0) &&
      isBasisOf(previous.plan.basis, ticket, lanes)
    )
      return passed(presentPlan(context, previous.plan, {}), previous.at);

    const criteria = criteriaOf(ticket.description, ticket.criteriaField.text);
    const { answer, sources } = await askPlanner(context, {
      criteria,
      previous: previous?.plan ?? null,
      mayStand: isCurrent,
    });
    await context.confirm();
    if (answer.blocked?.trim())
      return { kind: 'blocked', reason: `The planner cannot plan this ticket: ${answer.blocked}` };
    const inPlace = insteadOfPlan(context, answer, {
      sources,
      standing: isCurrent ? (current?.version ?? null) : null,
    });
    if (inPlace) return passed(inPlace);
    const why = answer.answer?.trim() || undefined;
    return passed(
      await proposePlan(context, draftOf(answer, criteria, basisOf(ticket, lanes)), { why, sources }),
    );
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
): Promise<{ answer: PlannerAnswer; sources: Sources }> {
  const { key, summary, description } = context.ticket;
  const { lane, agents, learned, playbook, protection } = toolsIn(context);
  const repository = await repositoryIn(context);
  const tips = await currentTips(context, repository, branchNames(context));
  const brief = await briefIn(context, 'everything');
  const conventions = await conventionsAt(repository, tips.base, {
    ticket: context.ticket,
    learned,
    audience: 'planner',
    paths: previous?.files ?? [],
  });
  const comments = newsForPlanner(context).comments.map(({ author, body }) => ({
    name: `comment by ${author.name}`,
    text: body,
    isDirect: false,
  }));
  const input = {
    ticket: { key, summary, description },
    background: brief.texts,
    criteria,
    conventions: conventions.texts,
    protectedGlobs: (await protection()).globs,
    commands: lane.commands,
    directory: lane.directory,
    previousPlan: previous && planProse(previous),
    comments: withinLimits(comments),
  };
  // Until there is work in it, the build's worktree serves, which saves writing every file twice.
  const isUnbuilt = context.run.build.work === null;
  const answered = await consultAgent(agents, {
    role: 'planner',
    worktree: worktreeOf(repository, context.run, isUnbuilt ? '' : 'read'),
    isKept: isUnbuilt,
    commit: tips.lane ?? tips.base,
    prompt: (problem) => plannerPrompt(playbook, { ...input, problem }),
    attachments: brief.attachments,
    answer: PlannerAnswer,
    objection: (answer) =>
      mayStand || needsNoPlan(answer) || isWholePlan(answer)
        ? null
        : 'There is no current plan to leave unchanged: a whole plan is needed.',
  });
  const sources = {
    read: [...brief.read, ...conventions.read],
    unread: [...brief.unread, ...conventions.unread],
  };
  return { answer: answered, sources };
}
