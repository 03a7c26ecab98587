import { callAgent } from '../../agents/agent-call.ts';
import { requireBudgetForAttempt } from '../../agents/budget.ts';
import { writerPrompt } from '../../agents/prompts/render.ts';
import { throwIfDiskFault } from '../../basics/errors.ts';
import { effortAt } from '../../flows/factory/state.ts';
import {
  coverageReportsOf,
  laneEnvironment,
  runCommands,
  setUp,
} from '../../gates/commands/lane-commands.ts';
import { inPlan } from '../../gates/guards/scope.ts';
import { commandsOf, conventionsAt } from '../../knowledge/conventions.ts';
import type { AgentResult } from '../../ports/agent.ts';
import type { Plan } from '../../run/plan.ts';
import { Overruled } from '../../run/step-result.ts';
import { laneIn, playbookIn, repositoryIn, workIn, type Context } from './context.ts';
import { worktreeOf, type Workspace } from './subject.ts';
import { saveUnsaved } from './unsaved-work.ts';
import { commitWritersTree } from './writer-commit.ts';

const KEEPING_WORK_MS = 8000;

/** One call to the writer on the `start` commit. Gives the tree that it left. `rivals` write at the same time, from the same budget. */
export async function runWriter(
  context: Context,
  workspace: Workspace,
  { plan, start, conflicts, rivals = 0 }: { plan: Plan; start: string; conflicts: string[]; rivals?: number },
): Promise<{ result: AgentResult; tree: string }> {
  const { run, ticket, config, signal } = context;
  const { repository, worktree } = workspace;
  const lane = laneIn(context);
  const work = workIn(run);
  const { attempts } = effortAt(run.factory.route?.depth ?? 'standard', config.limits.attempts);
  const prompt = await writerPrompt(playbookIn(context), {
    ticket: { key: ticket.key, summary: ticket.summary, description: ticket.description },
    plan,
    conventions: await conventionsAt(repository, work.baseTip, {
      context,
      audience: 'writer',
      paths: plan.files,
    }),
    commands: commandsOf(lane),
    comments: run.guidance,
    findings: run.findings,
    conflicts,
    attempt: Math.min((run.counters.attempts ?? 0) + 1, attempts),
    attempts,
  });
  const { globs, except } = await context.protectionOf(lane);

  const { result, tree } = await callAgent(context, {
    role: 'writer',
    question: [start, prompt],
    async perform(spec, limits, leftUsd) {
      await requireBudgetForAttempt(context, leftUsd);
      await saveUnsaved(context, workspace);
      // Conflict markers in a manifest would break the set-up, so that is done on our side of the merge.
      await setUp(context, workspace, work.head);
      await worktree.checkout(start);
      await worktree.lend();
      const request = {
        role: 'writer',
        ticketKey: ticket.key,
        prompt,
        worktree: worktree.path,
        access: 'write' as const,
        answerSchema: null,
        limits: { ...limits, usd: Math.min(limits.usd, leftUsd / (rivals + 1)) },
        env: laneEnvironment(context),
        readable: worktree.readable,
        protectedPaths: { globs, unlocked: [...plan.unlocks, ...conflicts, ...except] },
      };
      const answer = await context.agent(spec).run(request, signal);
      if (signal.reason instanceof Overruled && conflicts.length === 0 && rivals === 0)
        await keepInterruptedWork(context);
      return { result: answer, tree: signal.aborted ? null : await worktree.snapshot() };
    },
  });
  if (result.kind === 'failed' || result.kind === 'unavailable')
    throw new Error(`The writer failed: ${result.reason}`);
  if (tree === null) throw new Error('The writer was interrupted.');
  return { result, tree };
}

/** The step's result is thrown away, but the next sync finds this commit on the branch. */
async function keepInterruptedWork(interrupted: Context): Promise<void> {
  const context = { ...interrupted, signal: AbortSignal.timeout(KEEPING_WORK_MS) };
  const repository = await repositoryIn(context);
  const worktree = worktreeOf(repository, context.run);
  const work = workIn(context.run);
  const head = await commitWritersTree(context, repository, {
    work,
    tree: await worktree.snapshot(),
    conflicts: [],
  });
  await repository.setTip(work.branch, head);
  await worktree.checkout(head);
}

/**
 * A writer that runs the tests leaves whatever they write. New files outside the plan are therefore taken away,
 * and those that the lane's own commands put back are not the writer's.
 */
export async function withoutLitter(
  context: Context,
  workspace: Workspace,
  { plan, start, tree }: { plan: Plan; start: string; tree: string },
): Promise<string> {
  const { repository, worktree } = workspace;
  const written = await repository.scratch(tree, [start]);
  const before = await repository.files(start);
  const unplanned = [...(await repository.files(written)).keys()].filter(
    (path) => !before.has(path) && !inPlan(path, plan.files),
  );
  if (unplanned.length === 0) return tree;

  const bare = await repository.scratch(await repository.overlay(written, start, unplanned), [start]);
  // A failure here is the gates' to report.
  await runCommands(context, workspace, bare, ['build', 'lint', 'test', 'coverage']).catch(
    (error: unknown) => {
      context.signal.throwIfAborted();
      throwIfDiskFault(error);
    },
  );
  const litter = new Set([...(await worktree.litter()), ...coverageReportsOf(laneIn(context))]);
  return repository.overlay(
    written,
    start,
    unplanned.filter((path) => litter.has(path)),
  );
}
