import { join } from 'node:path';
import { borrowCheckout } from '../../adapters/git/repositories.ts';
import { readAnswer } from '../../agents/answer.ts';
import { draftOf, PlannerAnswer } from '../../agents/role-answers.ts';
import { UsageError } from '../../basics/errors.ts';
import { wholeRange } from '../../branches/ticket-diff.ts';
import { unlockedBy } from '../../gates/guards/protected-paths.ts';
import type { Document } from '../../ports/tracker.ts';
import { planProse, readPlan, redactPlan } from '../../reports/plan.ts';
import type { Criterion, Plan } from '../../run/plan.ts';
import { laneIn, type Context } from '../../steps/support/context.ts';
import type { Subject } from '../../steps/support/subject.ts';
import { criteriaOf } from '../../tickets/criteria.ts';
import { inspectCheckout } from './checkout.ts';

/** Everything since the base, whoever wrote it, in a worktree of our own. */
export async function checkoutSubject(
  context: Context,
  env: Record<string, string>,
  request: { scratch: string; repo: string; base: string; plan: Document | null },
): Promise<Subject> {
  const { signal, ticket } = context;
  const { gitDir, head, base } = await inspectCheckout(context, env, request);
  const repository = await borrowCheckout({ gitDir, stateDir: request.scratch, env }, signal);
  const scope = await wholeRange(repository, head, base);
  if (!scope?.foundation || scope.changes.length === 0)
    throw new Error(`HEAD adds nothing to ${request.base}, so there is nothing to review.`);
  const criteria = criteriaOf(ticket.description);
  const plan = request.plan && redactPlan(await planIn(context, request.plan, criteria), context.redact);
  const worktree = repository.worktree(ticket.key, 'review');
  worktree.readable.push(join(gitDir, 'objects'));
  return {
    repository,
    worktree,
    head,
    base,
    scope,
    plan,
    cutFrom: scope.foundation,
    tree: await repository.treeOf(head),
    planText: plan && planProse(plan),
    criteria: criteria.length > 0 ? criteria : (plan?.criteria ?? []),
    resolved: [],
    strict: true,
  };
}

async function planIn(context: Context, { name, text }: Document, criteria: Criterion[]): Promise<Plan> {
  const attached = readPlan(text);
  if (attached) return attached;
  const reading = readAnswer(text, PlannerAnswer);
  if (reading.kind === 'broken')
    throw new UsageError(`${name} is neither a plan attachment nor a planner's JSON. ${reading.problem}`);
  const draft = draftOf(reading.answer, criteria, '');
  return {
    ...draft,
    key: context.ticket.key,
    version: 1,
    unlocks: unlockedBy(draft.files, await context.protectionOf(laneIn(context))),
  };
}
