import { digest } from '../../basics/digest.ts';
import { unlockedBy } from '../../basics/protection.ts';
import { planComment, planDocument, redactPlan } from '../../reports/plan.ts';
import type { Plan } from '../../run/plan.ts';
import type { Effects } from '../../run/step-result.ts';
import { toolsIn, type Context } from '../../steps/support/context.ts';
import { nextVersion, type PlanDraft } from '../../steps/support/plans.ts';

export type Proposal = Effects<'planning' | 'decisions'>;

/** The effects that put the next version of the plan before a person. */
export async function proposePlan(context: Context, draft: PlanDraft, why: string | null): Promise<Proposal> {
  const plan = nextVersion(context, draft, unlockedBy(draft.files, await toolsIn(context).protection()));
  return {
    ...presentPlan(context, redactPlan(plan, context.redact), why),
    trail: `Plan v${plan.version} was written.`,
  };
}

/** The plan may have been read from the ticket, where anyone can attach one. */
export function presentPlan({ tracker, redact }: Context, plan: Plan, why: string | null): Proposal {
  const name = `${plan.key}-plan-v${plan.version}.md`;
  const shown = redactPlan(plan, redact);
  const body = planComment(shown, { name, why, approvedStatus: tracker.statusName('planApproved') });
  return {
    changes: {
      planning: { plan: { version: plan.version, name, digest: digest(plan), basis: plan.basis } },
      decisions: { approval: null },
    },
    artefacts: [{ name, text: planDocument(shown) }],
    deliveries: [
      { kind: 'attachment', name },
      { kind: 'comment', marker: `plan-v${plan.version}`, body },
    ],
  };
}
