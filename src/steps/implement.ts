import { CAPS } from '../agents/agent-call.ts';
import { WriterAnswer } from '../agents/role-answers.ts';
import { finalJson } from '../basics/json-in-text.ts';
import { code } from '../basics/markdown.ts';
import { isListed } from '../basics/paths.ts';
import { unlockedBy } from '../basics/protection.ts';
import { movedTo } from '../branches/branches.ts';
import { repositoryIn, workIn } from '../branches/context.ts';
import { diffOfWork } from '../branches/own-diff.ts';
import { releasedBy } from '../gates/proof/test-names.ts';
import type { AgentResult } from '../ports/agent.ts';
import type { Repository } from '../ports/repository.ts';
import type { Work } from '../run/parts/build.ts';
import { withAssumptions, type Plan } from '../run/plan.ts';
import { unjudged } from '../run/step-changes.ts';
import type { StepResult } from '../run/step-result.ts';
import { workspaceIn } from './support/change.ts';
import { planInForce, toolsIn, type Context, type Step } from './support/context.ts';
import { commitWritersTree } from './support/writer-commit.ts';
import { runWriter, withoutLitter } from './support/writer.ts';

type Written = 'planning' | 'decisions' | 'build' | 'flowState';

/** The writer edits, and the daemon commits. With nothing to write or repair, the work goes straight to the gates. */
export const implement: Step<Written | 'review'> = {
  async run(context) {
    const { run } = context;
    const work = workIn(run);
    const { plan } = await planInForce(context);
    const repository = await repositoryIn(context);
    const workspace = workspaceIn(repository, run);
    const merge = work.merging === null ? null : await repository.merge(work.head, work.merging);
    const conflicts = merge?.conflicts ?? [];
    if (!run.build.needsWriter && conflicts.length === 0 && (await diffOfWork(context, repository, work)))
      return { kind: 'passed' };

    const start =
      merge && conflicts.length > 0 ? await repository.scratch(merge.tree, [work.head]) : work.head;
    const written = await runWriter(context, workspace, { plan, start, conflicts });
    const tree = await withoutLitter(context, workspace, { plan, start, tree: written.tree });
    const unresolved = await withMarkers(repository, tree, conflicts);
    if (unresolved.length > 0) {
      await workspace.worktree.checkout(work.head);
      const reason = `The writer did not resolve the conflicts in ${unresolved.map(code).join(', ')}.`;
      const build = { work: { ...work, merging: null }, needsWriter: false };
      return { kind: 'blocked', reason, changes: { build } };
    }

    const head = await commitWritersTree(context, repository, { work, tree, conflicts });
    await repository.setTip(work.branch, head);
    await workspace.worktree.checkout(head);
    const moved =
      conflicts.length === 0 ? { ...work, head } : await afterMerge(repository, { ...work, head }, conflicts);
    const outcome = await outcomeOf(context, { plan, result: written.result, tree, work: moved });
    const said = {
      name: 'writer-answer.json',
      text: JSON.stringify(written.result.kind === 'answered' ? finalJson(written.result.text) : null),
    };
    return {
      ...outcome,
      changes: {
        ...outcome.changes,
        build: { work: moved, ...outcome.changes?.build },
        ...(head !== work.head && { review: unjudged(run) }),
      },
      artefacts: [said, ...(outcome.artefacts ?? [])],
    };
  },
};

async function withMarkers(repository: Repository, tree: string, paths: string[]): Promise<string[]> {
  if (paths.length === 0) return [];
  const files = await repository.read(await repository.scratch(tree, []), paths);
  return files.filter(({ text }) => /^(<{7}|>{7}) [0-9a-f]{40}/m.test(text)).map(({ name }) => name);
}

async function afterMerge(repository: Repository, work: Work, conflicts: string[]): Promise<Work> {
  const lane = (await repository.fetched([work.laneBranch])).get(work.laneBranch) ?? work.laneTip;
  const resolved = [...new Set([...work.resolved, ...conflicts])];
  return movedTo(repository, { ...work, merging: null, resolved }, work.head, { base: work.baseTip, lane });
}

async function outcomeOf(
  context: Context,
  { plan, result, tree, work }: { plan: Plan; result: AgentResult; tree: string; work: Work },
): Promise<StepResult<Written>> {
  const { run } = context;
  const answer = WriterAnswer.parse(result.kind === 'answered' ? finalJson(result.text) : null);
  const assumptions = withAssumptions(run.build.assumptions, answer.assumptions);
  if (answer.blocked !== null)
    return {
      kind: 'blocked',
      reason: `The writer cannot go on: ${answer.blocked}`,
      changes: { build: { assumptions } },
    };

  const { needsFiles } = answer;
  const locked = unlockedBy(needsFiles, await toolsIn(context).protection()).filter(
    (path) => !plan.unlocks.includes(path),
  );
  const wanted = [...new Set([...needsFiles.filter((path) => !isListed(path, plan.files)), ...locked])];
  const changesTests = answer.changesTests.filter(
    ({ name }) => !releasedBy(plan).some((known) => known.name === name),
  );
  if (wanted.length + changesTests.length > 0) {
    const reason = [
      wanted.length > 0 &&
        `The writer needs more files than the plan allows: ${wanted.map(code).join(', ')}.`,
      changesTests.length > 0 &&
        `The writer needs to change tests that the plan does not name: ${changesTests.map(({ name }) => code(name)).join(', ')}.`,
    ]
      .filter(Boolean)
      .join(' ');
    return (await context.flow.planRules()).widen(context, { plan, wanted, locked, changesTests, reason });
  }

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
  if (tree === run.build.lastRejection?.tree) {
    return {
      kind: 'blocked',
      reason:
        'The writer changed nothing: it left the same tree twice running, so more attempts are unlikely to help.',
    };
  }
  if (work.head === work.cutFrom)
    return {
      kind: 'blocked',
      reason: `The writer changed nothing, so there is no commit of ${run.key} to review.`,
    };
  return { kind: 'passed', changes: { build: { needsWriter: false, findings: [], assumptions } } };
}
