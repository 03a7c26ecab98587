import { Blocked } from '../basics/errors.ts';
import { code, paragraphs } from '../basics/markdown.ts';
import { branchNames, fetchTips } from '../branches/branches.ts';
import { repositoryIn, worktreeOf } from '../branches/context.ts';
import { requireCommits, ticketKeys } from '../branches/own-diff.ts';
import { diffOf, type TicketDiff } from '../branches/ticket-diff.ts';
import type { Change } from '../gates/change.ts';
import { findingsInBrief } from '../gates/critic/review-comment.ts';
import { stopsTheWork } from '../gates/gate.ts';
import { judgeInOrder, type NamedVerdict } from '../gates/judge.ts';
import { gatesIn } from '../gates/table.ts';
import type { Repository } from '../ports/repository.ts';
import { laneOf } from '../run/lane-choice.ts';
import { changed, hasPlanInForce, type Run } from '../run/run.ts';
import type { StepResult } from '../run/step-result.ts';
import { NOT_TESTED } from '../run/tested.ts';
import { criteriaOf } from '../tickets/criteria.ts';
import { backgroundOf } from './support/change.ts';
import { planInForce, toolsIn, type Context, type Step } from './support/context.ts';

/** One grading of whatever is there. It writes no code, moves no ticket, and clears nothing for landing. */
export const grade: Step<'history'> = {
  async run(asked) {
    const lanes = Object.keys(asked.config.lanes);
    const lane = asked.run.build.work ? asked.run.planning.lane : laneOf(asked.ticket.labels, lanes);
    if (lane === null)
      throw new Blocked(
        `It needs exactly one lane label, to say where its code is: ${lanes.map(code).join(', ')}.`,
      );
    const fresh = {
      planning: { lane },
      review: { evidence: [], tested: NOT_TESTED, notes: [] },
      history: { previousReview: null },
    };
    const context = { ...asked, run: changed(asked.run, fresh) };
    const change = await changeToGrade(context);
    try {
      const { verdicts } = await judgeInOrder(gatesIn('grade'), change, toolsIn(context), () => false);
      return outcomeOf(context.run, verdicts);
    } finally {
      await change.worktree.remove();
    }
  },
};

function outcomeOf(run: Run, verdicts: NamedVerdict[]): StepResult<'history'> {
  const critic = verdicts.find(({ name }) => name === 'critic');
  if (!critic?.reviews) return { kind: 'blocked', reason: critic?.reason ?? '' };
  const objections = verdicts.flatMap((verdict) =>
    verdict !== critic && stopsTheWork(verdict) ? (verdict.findings ?? []) : [],
  );
  const warning = paragraphs(
    '**The code would not pass, whatever its review says.** These checks by code failed:',
    findingsInBrief(objections),
  );
  return {
    kind: 'passed',
    trail: critic.reason,
    changes: {
      history: { reviews: [...run.history.reviews, ...verdicts.flatMap(({ reviews = [] }) => reviews)] },
    },
    artefacts: verdicts.flatMap(({ artefacts = [] }) => artefacts),
    deliveries: [
      ...verdicts.flatMap(({ deliveries = [] }) => deliveries),
      ...(objections.length > 0
        ? [{ kind: 'comment' as const, marker: `objections-${run.history.round}`, body: warning }]
        : []),
    ],
  };
}

async function changeToGrade(context: Context): Promise<Change> {
  const { run, ticket } = context;
  const repository = await repositoryIn(context);
  const { head, base, diff } = await newestWork(context, repository);
  const approved = hasPlanInForce(run) ? await planInForce(context) : null;
  return {
    ...backgroundOf(context, diff),
    repository,
    worktree: worktreeOf(repository, run, 'grade'),
    head,
    tree: await repository.treeOf(head),
    base,
    cutFrom: base,
    diff,
    plan: approved?.plan ?? null,
    planText: approved?.text ?? null,
    criteria: approved?.plan.criteria ?? criteriaOf(ticket.description, ticket.criteriaField.text),
    resolved: run.build.work?.resolved ?? [],
    editable: [],
    strict: false,
  };
}

/** The work branch while it has something that has not landed, else the lane branch. */
async function newestWork(
  context: Context,
  repository: Repository,
): Promise<{ head: string; base: string; diff: TicketDiff }> {
  const { run } = context;
  const names = branchNames(context);
  const tips = await fetchTips(context, repository, names);
  const ours = await repository.tip(names.branch);
  const isAhead = ours !== null && (tips.work === null || (await repository.contains(ours, tips.work)));
  const work = isAhead ? ours : tips.work;
  const hasLanded = work === null || (tips.lane !== null && (await repository.contains(tips.lane, work)));
  const head = hasLanded ? tips.lane : work;
  if (head === null)
    throw new Blocked(
      `Neither ${code(names.branch)} nor ${code(names.laneBranch)} exists, so there is no code to grade.`,
    );

  const lane = tips.lane === null ? null : await repository.mergeBase(head, tips.lane);
  const diff = await diffOf(repository, {
    ...ticketKeys(context),
    head,
    base: tips.base,
    lane,
    adopted: [],
    cleared: run.release.landing?.cleared ?? [],
  });
  return { head, base: tips.base, diff: requireCommits(run.key, diff) };
}
