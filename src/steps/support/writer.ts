import { callAgent } from '../../agents/agent-call.ts';
import { requireBudgetForAttempt } from '../../agents/budget.ts';
import { writerPrompt } from '../../agents/prompts/render.ts';
import { Blocked, throwIfDiskFault } from '../../basics/errors.ts';
import { isListed } from '../../basics/paths.ts';
import { laneIn, repositoryIn, workIn, worktreeOf } from '../../branches/context.ts';
import { allowListOf } from '../../config/egress.ts';
import type { Workspace } from '../../gates/change.ts';
import { coverageReportsOf } from '../../gates/commands/executor.ts';
import { SetupFailed } from '../../gates/commands/setup.ts';
import { judgedBy } from '../../gates/critic/judged-by.ts';
import { conventionsAt } from '../../knowledge/conventions.ts';
import type { AgentResult } from '../../ports/agent.ts';
import { Overruled } from '../../ports/steps.ts';
import type { Plan } from '../../run/plan.ts';
import { correctionsOf } from '../../run/planning/corrections.ts';
import { openRequests } from '../../run/requests.ts';
import { guidanceIn, withinLimits } from '../../tickets/brief/discussion.ts';
import { briefIn } from './brief.ts';
import { triesDespiteBase } from './broken-base.ts';
import { toolsIn, type Context } from './context.ts';
import { saveUnsaved } from './unsaved-work.ts';
import { mayWiden } from './widening.ts';
import { commitWritersTree } from './writer-commit.ts';

const KEEPING_WORK_MS = 8000;

/** One call to the writer on the `start` commit. Gives the tree that it left. `rivals` write at the same time, from the same budget. */
export async function runWriter(
  context: Context,
  workspace: Workspace,
  { plan, start, conflicts, rivals = 0 }: { plan: Plan; start: string; conflicts: string[]; rivals?: number },
): Promise<{ result: AgentResult; tree: string }> {
  const {
    run,
    ticket,
    flow: { attempts },
    journal,
    signal,
  } = context;
  const { repository, worktree } = workspace;
  const tools = toolsIn(context);
  const { lane, playbook, agents, commands, learned, protection } = tools;
  const work = workIn(run);

  const brief = await briefIn(context, 'taken in');
  const conventions = await conventionsAt(repository, work.baseTip, {
    ticket,
    learned,
    audience: 'writer',
    paths: plan.files,
  });
  const prompt = await writerPrompt(playbook, {
    ticket: { key: ticket.key, summary: ticket.summary, description: ticket.description },
    background: brief.texts,
    plan,
    corrections: correctionsOf(run),
    conventions: [
      ...conventions.texts,
      ...(await judgedBy(tools, { ...workspace, head: start }, plan.files)),
    ],
    commands: lane.commands,
    directory: lane.directory,
    comments: withinLimits(guidanceIn(run)),
    requests: openRequests(run).map(({ id }) => id),
    mayWiden: mayWiden(context),
    findings: run.build.findings,
    conflicts,
    attempt: Math.min((run.budget.counters.attempts ?? 0) + 1, attempts),
    attempts,
  });

  const { globs, except } = await protection();

  // Thrown once the call is paid for.
  const refusals: Blocked[] = [];
  const { result, tree } = await callAgent(agents, {
    role: 'writer',
    question: [start, prompt],
    async perform(spec, limits, leftUsd) {
      await requireBudgetForAttempt(journal, leftUsd, run.build.lastRejection !== null);
      await saveUnsaved(context, repository, worktree);
      // Conflict markers in a manifest would break the set-up, so that is done on our side of the merge.
      await commands.setUp(workspace, work.head).catch((error: unknown) => {
        if (!(error instanceof SetupFailed && triesDespiteBase(context))) throw error;
      });
      await worktree.checkout(start);
      await worktree.lend();
      const request = {
        role: 'writer',
        ticketKey: ticket.key,
        prompt,
        attachments: brief.attachments,
        checkouts: brief.checkouts,
        worktree: worktree.path,
        access: 'write' as const,
        answerSchema: null,
        limits: { ...limits, usd: Math.min(limits.usd, leftUsd / (rivals + 1)) },
        env: await commands.environment(workspace, start),
        readable: worktree.readable,
        allow: allowListOf(context.config, lane),
        protectedPaths: { globs, unlocked: [...plan.unlocks, ...conflicts, ...except] },
      };
      const answer = await agents.agent(spec).run(request, signal);
      if (signal.reason instanceof Overruled && conflicts.length === 0 && rivals === 0)
        await keepInterruptedWork(context);
      const left = signal.aborted
        ? null
        : await worktree.snapshot().catch((error: unknown) => {
            if (!(error instanceof Blocked)) throw error;
            refusals.push(error);
            return null;
          });
      return { result: answer, tree: left };
    },
  });
  if (result.kind === 'failed' || result.kind === 'unavailable')
    throw new Error(`The writer failed: ${result.reason}`);
  if (tree === null) throw refusals[0] ?? new Error('The writer was interrupted.');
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
  const unplanned = (await repository.paths(written)).filter(
    (path) => !before.has(path) && !isListed(path, plan.files),
  );
  if (unplanned.length === 0) return tree;

  const bare = await repository.scratch(await repository.overlay(written, start, unplanned), [start]);
  // A failure here is the gates' to report.
  await toolsIn(context)
    .commands.run(workspace, bare, ['build', 'lint', 'test', 'coverage'])
    .catch((error: unknown) => {
      context.signal.throwIfAborted();
      throwIfDiskFault(error);
    });
  const litter = new Set([...(await worktree.litter()), ...coverageReportsOf(laneIn(context))]);
  return repository.overlay(
    written,
    start,
    unplanned.filter((path) => litter.has(path)),
  );
}
