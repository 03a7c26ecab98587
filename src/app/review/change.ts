import { borrowCheckout } from '../../adapters/git/repositories.ts';
import { readAnswer } from '../../agents/answer.ts';
import { draftOf, PlannerAnswer } from '../../agents/role-answers.ts';
import { UsageError } from '../../basics/errors.ts';
import { unlockedBy } from '../../basics/protection.ts';
import { wholeRange } from '../../branches/ticket-diff.ts';
import { NO_PAST, type Change } from '../../gates/change.ts';
import type { Tools } from '../../gates/tools.ts';
import { EMPTY_BRIEF } from '../../ports/brief.ts';
import { planProse, readPlan, redactPlan } from '../../reports/plan.ts';
import { NOTHING_FOUND } from '../../run/parts/review.ts';
import type { Criterion, Plan } from '../../run/plan.ts';
import type { Document } from '../../run/ticket.ts';
import { criteriaOf } from '../../tickets/criteria.ts';
import { inspectCheckout } from './checkout.ts';

/** Everything since the base, whoever wrote it, in a worktree of our own. */
export async function changeInCheckout(
  request: { scratch: string; repo: string; base: string; plan: Document | null },
  ticket: Change['ticket'],
  tools: Tools,
  { env, signal }: { env: Record<string, string>; signal: AbortSignal },
): Promise<Change> {
  const { head, base, ...checkout } = await inspectCheckout({ signal, log: tools.log }, env, request);
  const repository = await borrowCheckout(
    checkout,
    { stateDir: request.scratch, env, base: { branch: tools.lane.base, commit: base } },
    signal,
  );
  const diff = await wholeRange(repository, head, base);
  if (!diff?.foundation || diff.changes.length === 0)
    throw new Error(`HEAD adds nothing to ${request.base}, so there is nothing to review.`);
  const criteria = criteriaOf(ticket.description);
  const plan =
    request.plan && redactPlan(await planIn(request.plan, ticket.key, criteria, tools), tools.redact);
  const worktree = repository.worktree(ticket.key, 'review');

  return {
    ticket,
    brief: async () => EMPTY_BRIEF,
    requests: [],
    corrections: [],
    repository,
    worktree,
    head,
    base,
    diff,
    plan,
    cutFrom: diff.foundation,
    tree: await repository.treeOf(head),
    planText: plan && planProse(plan),
    criteria: criteria.length > 0 ? criteria : (plan?.criteria ?? []),
    resolved: [],
    editable: diff.changes.map(({ path }) => path),
    strict: true,
    found: NOTHING_FOUND,
    past: NO_PAST,
  };
}

async function planIn(
  { name, text }: Document,
  key: string,
  criteria: Criterion[],
  tools: Tools,
): Promise<Plan> {
  const attached = readPlan(text);
  if (attached) return attached;
  const reading = readAnswer(text, PlannerAnswer);
  if (reading.kind === 'broken')
    throw new UsageError(`${name} is neither a plan attachment nor a planner's JSON. ${reading.problem}`);
  const draft = draftOf(reading.answer, criteria, '');
  return { ...draft, key, version: 1, unlocks: unlockedBy(draft.files, await tools.protection()) };
}
