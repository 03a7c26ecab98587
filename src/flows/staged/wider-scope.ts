import { code } from '../../basics/markdown.ts';
import { unlockedBy } from '../../gates/guards/protected-paths.ts';
import { inPlan } from '../../gates/guards/scope.ts';
import type { Plan } from '../../run/plan.ts';
import type { StepResult } from '../../run/step-result.ts';
import { laneIn, type Context } from '../../steps/support/context.ts';
import { proposePlan } from '../../steps/support/plans.ts';
import { haltForGuarded } from '../factory/requests.ts';

/**
 * What follows when the writer needs more files; null when it has them already. A plan that a person approved goes
 * back to them. One that nobody approved just grows, and the stop shows how.
 */
export async function widerScope(context: Context, plan: Plan, needed: string[]): Promise<StepResult | null> {
  const { run } = context;
  const locked = unlockedBy(needed, await context.protectionOf(laneIn(context))).filter(
    (path) => !plan.unlocks.includes(path),
  );
  const wanted = [...new Set([...needed.filter((path) => !inPlan(path, plan.files)), ...locked])];
  if (wanted.length === 0) return null;

  const reason = `The writer needs more files than the plan allows: ${wanted.map(code).join(', ')}.`;
  const rejection: StepResult = { kind: 'rejected', cause: 'widerPlan', reason, findings: [] };
  if (!run.plan?.authored)
    return {
      ...rejection,
      ...(await proposePlan(context, { ...plan, files: [...plan.files, ...wanted] }, reason)),
    };

  const outcome: StepResult = (await haltForGuarded(context, locked)) ?? rejection;
  const widened = [...run.factory.widened, ...wanted.filter((path) => !locked.includes(path))];
  return { ...outcome, changes: { ...outcome.changes, factory: { ...run.factory, widened } } };
}
