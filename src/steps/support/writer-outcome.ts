import { CAPS } from '../../agents/agent-call.ts';
import { WriterAnswer } from '../../agents/role-answers.ts';
import { code } from '../../basics/markdown.ts';
import { repositoryIn } from '../../branches/context.ts';
import type { AgentResult } from '../../ports/agent.ts';
import type { Finding } from '../../run/finding.ts';
import type { Work } from '../../run/parts/build.ts';
import type { Plan } from '../../run/plan.ts';
import { assumptionsOf, withAssumptions } from '../../run/planning/assumptions.ts';
import { openRequests, standsForRequest } from '../../run/requests.ts';
import type { StepResult } from '../../run/step-result.ts';
import { answerRequests } from './answering.ts';
import type { Context } from './context.ts';
import { mayWiden } from './widening.ts';
import { widerPlanFor } from './wider-plan.ts';

export type Written = 'planning' | 'decisions' | 'build' | 'flowState' | 'release' | 'history';

/** What follows from the writer's answer and the tree that it left. */
export async function outcomeOf(
  context: Context,
  {
    plan,
    answer,
    result,
    tree,
    work,
    editedSubmodules,
  }: {
    plan: Plan;
    answer: WriterAnswer;
    result: AgentResult;
    tree: string;
    work: Work;
    editedSubmodules: string[];
  },
): Promise<StepResult<Written>> {
  const { run } = context;
  const assumptions = withAssumptions(assumptionsOf(run, plan.assumptions), answer.assumptions);
  if (answer.blocked !== null)
    return {
      kind: 'blocked',
      reason: `The writer cannot go on: ${answer.blocked}`,
      changes: { build: { assumptions } },
    };

  const wider = await widerPlanFor(context, plan, answer);
  const isGranted = (path: string): boolean =>
    mayWiden(context) && run.release.widened.some((file) => file.path === path);
  if (wider?.changesTests.length === 0 && wider.wanted.every(isGranted)) {
    const reason = `The requests need more files, which join the plan: ${wider.wanted.map(code).join(', ')}.`;
    return { kind: 'rejected', cause: 'requestedFiles', reason, findings: [] };
  }
  if (wider) return (await context.flow.planRules()).widen(context, wider);

  if (result.kind === 'capped') {
    const reason = `The writer reached ${CAPS[result.cap]} before it finished.`;
    const unfinished = {
      source: 'writer',
      severity: 'blocking',
      text: reason,
      remedy: 'Go on from the work that is there.',
      output: '',
    } as const;
    return {
      kind: 'rejected',
      cause: 'findings',
      reason,
      findings: [unfinished, ...run.build.findings.filter(({ source }) => source !== 'writer')],
    };
  }
  if (editedSubmodules.length > 0) {
    const findings = editedSubmodules.map((file): Finding => ({
      source: 'writer',
      severity: 'blocking',
      file,
      text: 'This folder is a submodule, which is another repository, so the edits in it were dropped.',
      remedy: 'Make the change outside it. If that cannot be done, answer with `blocked`.',
    }));
    const reason = `The writer edited the submodule ${editedSubmodules.map(code).join(', ')}.`;
    return { kind: 'rejected', cause: 'findings', reason, findings };
  }
  const open = openRequests(run);
  const isOnlyAnswered =
    open.length > 0 &&
    open.every(({ reply }) => reply !== null) &&
    run.build.findings.every(standsForRequest);
  const built = { needsWriter: false, findings: [], assumptions };
  if (isOnlyAnswered && tree === (await treeAskedAbout(context))) {
    if (!open.every(({ isQuestion }) => isQuestion) || run.release.pullRequest === null)
      return { kind: 'passed', changes: { build: built } };
    await context.confirm();
    return {
      kind: 'passed',
      exit: 'answered',
      trail: 'The writer answered on the pull request, and changed nothing.',
      changes: {
        build: { ...built, lastRejection: null },
        release: { requests: await answerRequests(context, await repositoryIn(context), null) },
        history: { round: run.history.round - 1 },
      },
    };
  }
  if (tree === run.build.lastRejection?.tree) {
    return {
      kind: 'blocked',
      reason:
        'The writer changed nothing: the code is the same as in the last rejected attempt, so more attempts are unlikely to help.',
    };
  }
  if (work.head === work.cutFrom)
    return {
      kind: 'blocked',
      reason: `The writer changed nothing, so there is no commit of ${run.key} to review.`,
    };
  return { kind: 'passed', changes: { build: built } };
}

/** A run that is resumed from its ticket knows only what has landed. */
async function treeAskedAbout(context: Context): Promise<string | null> {
  const { build, release } = context.run;
  if (build.lastRejection || !release.landing) return build.lastRejection?.tree ?? null;
  const repository = await repositoryIn(context);
  return (await repository.has(release.landing.commit)) ? repository.treeOf(release.landing.commit) : null;
}
