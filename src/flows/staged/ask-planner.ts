import { consultAgent } from '../../agents/consult.ts';
import { plannerPrompt, type Splitting } from '../../agents/prompts/render.ts';
import { draftOf, isWholePlan, needsNoPlan, PlannerAnswer } from '../../agents/role-answers.ts';
import { bullets, code } from '../../basics/markdown.ts';
import { branchNames, currentTips } from '../../branches/branches.ts';
import { configuredLane, repositoryIn, worktreeOf } from '../../branches/context.ts';
import { conventionsAt } from '../../knowledge/conventions.ts';
import type { TicketBrief } from '../../ports/brief.ts';
import { planProse } from '../../reports/plan.ts';
import type { Sources } from '../../reports/sources.ts';
import { basisOf } from '../../run/basis.ts';
import { lanesNamedBy } from '../../run/lane-choice.ts';
import type { Plan } from '../../run/plan.ts';
import { changed } from '../../run/run.ts';
import { commandIn } from '../../run/steering/read-command.ts';
import { briefIn } from '../../steps/support/brief.ts';
import { toolsIn, type Context } from '../../steps/support/context.ts';
import type { PlanDraft } from '../../steps/support/plans.ts';
import { withinLimits } from '../../tickets/brief/discussion.ts';
import { criteriaOf } from '../../tickets/criteria.ts';
import { standingsOf } from '../../tickets/parts/standing.ts';
import { newsForPlanner } from './planner-news.ts';
import { objectionToSplit, plannedParts } from './split-answer.ts';

/** A team's own prompt may say nothing of splits, so this gives the shape. */
const NEEDS_A_SPLIT =
  'This ticket names several lanes, so it needs `approach` and `split` in place of `files` and `tasks`: "split": [{ "summary", "lane", "description", "criteria": [sentence or criterion id], "after": [number of a part, from 1] }].';

/** `mayStand` means that the previous plan still matches the ticket's text. */
export async function askPlanner(
  asked: Context,
  { previous, mayStand }: { previous: Plan | null; mayStand: boolean },
): Promise<{ answer: PlannerAnswer; draft: PlanDraft; sources: Sources }> {
  const { ticket, config } = asked;
  const allLanes = Object.keys(config.lanes);
  const named = lanesNamedBy(ticket.labels, allLanes);
  const [first = '', ...others] = named;
  // With several lanes, the planner has the agent, prompt and conventions of the first.
  const context = {
    ...asked,
    run: changed(asked.run, { planning: { lane: asked.run.planning.lane ?? first } }),
  };
  const { lane, agents, learned, playbook, protection } = toolsIn(context);
  const repository = await repositoryIn(context);
  const tips = await currentTips(context, repository, branchNames(context));
  const brief = await withEarlierSplit(
    context,
    await withLanes(context, await briefIn(context, 'everything'), others),
  );
  const conventions = await conventionsAt(repository, tips.base, {
    ticket,
    learned,
    audience: 'planner',
    paths: previous?.files ?? [],
  });
  const { comments } = newsForPlanner(context);
  const isAsked = comments.some(({ body }) => commandIn(body)?.kind === 'split');
  const splitting: Splitting =
    others.length > 0 ? 'required' : context.run.release.landing ? 'closed' : isAsked ? 'asked' : 'allowed';
  const criteria = criteriaOf(ticket.description, ticket.criteriaField.text);
  const input = {
    ticket: { key: ticket.key, summary: ticket.summary, description: ticket.description },
    background: brief.texts,
    criteria,
    conventions: conventions.texts,
    protectedGlobs: (await protection()).globs,
    commands: lane.commands,
    directory: lane.directory,
    previousPlan: previous && planProse(previous),
    comments: withinLimits(
      comments.map(({ author, body }) => ({
        name: `comment by ${author.name}`,
        text: body,
        isDirect: false,
      })),
    ),
    lanes: named.map((name) => {
      const { commands, directory } = configuredLane(config, name);
      return { name, commands, directory };
    }),
    otherLanes: allLanes.filter((name) => !named.includes(name)),
    splitting,
  };

  function drafted(answer: PlannerAnswer): PlanDraft {
    const { split, approach, criteria: own, assumptions } = answer;
    if (!split?.length) return draftOf(answer, criteria, basisOf(ticket, allLanes));
    // What a plan waives is for the plan of each part to ask.
    const draft = draftOf({ approach, criteria: own, assumptions }, criteria, basisOf(ticket, allLanes));
    return { ...draft, split: plannedParts(split, draft.criteria, allLanes) };
  }

  function objection(answer: PlannerAnswer): string | null {
    if (answer.blocked?.trim() || answer.questions?.length || (answer.unchanged && mayStand)) return null;
    if (!isWholePlan(answer))
      return mayStand || needsNoPlan(answer)
        ? null
        : 'There is no current plan to leave unchanged: a whole plan is needed.';
    if (!answer.split?.length) return splitting === 'required' ? NEEDS_A_SPLIT : null;
    if (splitting === 'closed') return 'Work for this ticket has landed, so it can no longer be split.';
    return objectionToSplit(drafted(answer), allLanes);
  }

  // Until there is work in it, the build's worktree serves, which saves writing every file twice.
  const isUnbuilt = context.run.build.work === null && others.length === 0;
  const answer = await consultAgent(agents, {
    role: 'planner',
    worktree: worktreeOf(repository, context.run, isUnbuilt ? '' : 'read'),
    isKept: isUnbuilt,
    commit: tips.lane ?? tips.base,
    prompt: (problem) => plannerPrompt(playbook, { ...input, problem }),
    brief,
    answer: PlannerAnswer,
    objection,
  });
  const sources = {
    read: [...brief.read, ...conventions.read],
    unread: [...brief.unread, ...conventions.unread],
  };
  return { answer, draft: drafted(answer), sources };
}

async function withLanes(context: Context, brief: TicketBrief, lanes: string[]): Promise<TicketBrief> {
  if (lanes.length === 0) return brief;
  const checkouts = [...brief.checkouts];
  for (const lane of lanes)
    checkouts.push(
      await context.checkouts.of(context, {
        name: lane,
        lane,
        work: null,
        what: () => `The ${code(lane)} lane`,
      }),
    );
  const all = [context.run.planning.lane ?? '', ...lanes];
  return { ...brief, checkouts, read: [...brief.read, `the code of ${all.map(code).join(' and ')}`] };
}

/** When a split ticket is planned again, what is merged already must not be planned twice. */
async function withEarlierSplit(context: Context, brief: TicketBrief): Promise<TicketBrief> {
  const parts = await standingsOf(context, context.run.planning.split?.parts ?? []);
  if (parts.length === 0) return brief;
  const lines = parts.map(
    ({ key, lane, summary, state }) =>
      `${key} (${lane}), ${state === 'done' ? 'done' : 'not done'}: ${summary}`,
  );
  const text = `${bullets(lines)}\n\nA part that is repeated word for word, with those that it comes after, keeps its ticket and its work. Any other becomes a new ticket.`;
  return {
    ...brief,
    texts: [...brief.texts, { name: 'the parts that it was split into before', text: context.redact(text) }],
  };
}
