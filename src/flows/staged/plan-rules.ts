import { digest } from '../../basics/digest.ts';
import { Blocked } from '../../basics/errors.ts';
import { readPlan, redactPlan } from '../../reports/plan.ts';
import { isBasisOf } from '../../run/basis.ts';
import { withChangedTests, type Plan } from '../../run/plan.ts';
import type { Run } from '../../run/run.ts';
import { approvingAct } from '../../run/steering/grants.ts';
import { mayApprove } from '../../run/steering/rules.ts';
import type { Author } from '../../run/ticket.ts';
import { tellReviewers } from '../../steps/support/answering.ts';
import type { Context, PlanRules } from '../../steps/support/context.ts';
import { plansOn } from '../../steps/support/plans.ts';
import { proposePlan } from './proposal.ts';
import { objectionToSplit } from './split-answer.ts';

export type Approval =
  | { kind: 'valid'; plan: Plan; name: string; author: Author; at: number }
  | { kind: 'refused'; reason: string }
  | { kind: 'unreadable'; reason: string };

/** Judges the run's claim of an approval by the tracker's history and attachments alone. */
export async function verifyApproval({ run, ticket, config, tracker }: Context): Promise<Approval> {
  const refused = (reason: string): Approval => ({ kind: 'refused', reason });
  const act = approvingAct(run.decisions.approval, ticket);
  if (!act) return refused("The ticket's history does not show who approved it.");
  if (!mayApprove(act.author, config.tracker.approvers ?? null)) {
    return refused(`${act.author.name} is not an approver, so the approval does not count.`);
  }

  const plans = plansOn(ticket, run.keys);
  const latest = plans.at(-1);
  if (run.planning.plan && run.planning.plan.version > (latest?.version ?? 0)) {
    return {
      kind: 'unreadable',
      reason: `${run.planning.plan.name} is no longer on the ticket, and no other version is built in its place.`,
    };
  }
  if (!latest || plans.every(({ at }) => at > act.at))
    return refused('There was no plan on the ticket when it was approved.');
  if (latest.at > act.at) return refused(`The plan changed after the approval: ${latest.name} came later.`);

  const document = await tracker.readAttachment(ticket, latest);
  const plan = document === null ? null : readPlan(document);
  const isOurs =
    !run.planning.plan ||
    run.planning.plan.version < latest.version ||
    run.planning.plan.digest === digest(plan);
  if (document === null || plan === null || !isOurs) {
    const reason = `${latest.name} cannot be read, or is not as it was written, and no other version is built in its place.`;
    return { kind: 'unreadable', reason };
  }
  if (!isBasisOf(plan.basis, ticket, Object.keys(config.lanes))) {
    return refused(
      `The summary, description, criteria or lane has changed since ${latest.name} was written.`,
    );
  }
  // People can attach a plan of their own, and a lane can leave the config.
  const objection = plan.split && objectionToSplit(plan, Object.keys(config.lanes));
  if (objection) return { kind: 'unreadable', reason: `${latest.name}: ${objection}` };
  return { kind: 'valid', plan, name: latest.name, author: act.author, at: act.at };
}

/** Only a verified approval is stored under this name, and the store is ours alone. */
export function approvedPlanArtefact({ decisions: { approval } }: Run): string {
  return `approved-${approval?.via ?? 'none'}-${approval?.id ?? ''}.md`;
}

async function approvedPlan(context: Context): Promise<Plan> {
  const stored = await context.journal.artefact(approvedPlanArtefact(context.run));
  const known = stored === null ? null : readPlan(stored);
  if (known) return known;
  const approval = await verifyApproval(context);
  if (approval.kind !== 'valid') throw new Blocked(approval.reason);
  return redactPlan(approval.plan, context.redact);
}

/** A plan that a person approved goes back to them to be widened. */
export const planRules: PlanRules = {
  inForce: approvedPlan,
  async widen(context, { plan, wanted, changesTests, reason }) {
    const proposal = await proposePlan(
      context,
      { ...withChangedTests(plan, changesTests), files: [...plan.files, ...wanted] },
      { why: reason },
    );
    await tellReviewers(
      context,
      `plan-v${plan.version + 1}`,
      `It needs approval of a new plan there. ${reason}`,
    );
    return { kind: 'rejected', cause: 'widerPlan', reason, findings: [], ...proposal };
  },
};
