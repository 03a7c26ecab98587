import { code, paragraphs } from '../basics/markdown.ts';
import { branchNames, fetchTips } from '../branches/branches.ts';
import { diffOf, type TicketDiff } from '../branches/ticket-diff.ts';
import { approvedPlan } from '../flows/staged/approval.ts';
import { checksGate } from '../gates/commands/command-gates.ts';
import { coverageGate } from '../gates/commands/coverage-gate.ts';
import { criticGate } from '../gates/critic/critic-gate.ts';
import { findingsInBrief } from '../gates/critic/review-comment.ts';
import { judgeInOrder } from '../gates/gate.ts';
import { guardsGate } from '../gates/guards/guards-gate.ts';
import { knowledgeGate } from '../gates/guards/knowledge-gate.ts';
import { learnedGate } from '../gates/guards/learned-gate.ts';
import type { Repository } from '../ports/repository.ts';
import { laneOf } from '../run/lane-choice.ts';
import { hasPlanInForce } from '../run/run.ts';
import { Blocked, type StepResult } from '../run/step-result.ts';
import { criteriaOf } from '../tickets/criteria.ts';
import { repositoryIn, type Context, type Step } from './support/context.ts';
import { requireCommits, ticketKeys, worktreeOf, type Subject } from './support/subject.ts';

/** One grading of whatever is there. It writes no code, moves no ticket, and clears nothing for landing. */
export const grade: Step = {
  async run(asked) {
    const lanes = Object.keys(asked.config.lanes);
    const lane = asked.run.work ? asked.run.lane : laneOf(asked.ticket.labels, lanes);
    if (lane === null)
      throw new Blocked(
        `It needs exactly one lane label, to say where its code is: ${lanes.map(code).join(', ')}.`,
      );
    const context = { ...asked, run: { ...asked.run, lane, previousReview: null, evidence: [], notes: [] } };
    const subject = await subjectToGrade(context);
    try {
      const gates = [guardsGate, learnedGate, knowledgeGate, checksGate, coverageGate, criticGate];
      const { run, results } = await judgeInOrder(context, subject, gates, { stopAtFailure: false });
      return outcomeOf(context, results, run.reviews);
    } finally {
      await subject.worktree.remove();
    }
  },
};

function outcomeOf(
  { run }: Context,
  results: (StepResult & { gate: string })[],
  reviews: Context['run']['reviews'],
): StepResult {
  const critic = results.at(-1);
  if (!critic || (critic.kind === 'blocked' && !critic.artefacts))
    return { kind: 'blocked', reason: critic?.reason ?? '' };
  const objections = results
    .slice(0, -1)
    .flatMap((result) =>
      result.kind === 'rejected' && result.findings.length > 0
        ? result.findings
        : (result.changes?.findings ?? []),
    );
  const warning = paragraphs(
    '**The code would not pass, whatever its review says.** These checks by code failed:',
    findingsInBrief(objections),
  );
  return {
    kind: 'passed',
    trail: critic.trail ?? ('reason' in critic ? critic.reason : 'Graded.'),
    changes: { reviews },
    artefacts: critic.artefacts ?? [],
    deliveries: [
      ...(critic.deliveries ?? []),
      ...(objections.length > 0
        ? [{ kind: 'comment' as const, marker: `objections-${run.round}`, body: warning }]
        : []),
    ],
  };
}

async function subjectToGrade(context: Context): Promise<Subject> {
  const { run, ticket } = context;
  const repository = await repositoryIn(context);
  const { head, base, scope } = await newestWork(context, repository);
  const approved = hasPlanInForce(run) ? await approvedPlan(context) : null;
  return {
    repository,
    worktree: worktreeOf(repository, run, 'grade'),
    head,
    tree: await repository.treeOf(head),
    base,
    cutFrom: base,
    scope,
    plan: approved?.plan ?? null,
    planText: approved?.text ?? null,
    criteria: approved?.plan.criteria ?? criteriaOf(ticket.description),
    resolved: run.work?.resolved ?? [],
    strict: false,
  };
}

/** The work branch while it has something that has not landed, else the lane branch. */
async function newestWork(
  context: Context,
  repository: Repository,
): Promise<{ head: string; base: string; scope: TicketDiff }> {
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
  const scope = await diffOf(repository, {
    ...ticketKeys(context),
    head,
    base: tips.base,
    lane,
    adopted: [],
    cleared: run.landing?.cleared ?? [],
  });
  return { head, base: tips.base, scope: requireCommits(run.key, scope) };
}
