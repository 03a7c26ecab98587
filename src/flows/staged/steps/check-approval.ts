import { digest } from '../../../basics/digest.ts';
import { paragraphs } from '../../../basics/markdown.ts';
import { planDocument, redactPlan } from '../../../reports/plan.ts';
import { laneOf } from '../../../run/lane-choice.ts';
import { withAssumptions } from '../../../run/planning/assumptions.ts';
import { takenAsGuidance } from '../../../run/steering/advice.ts';
import type { Step } from '../../../steps/support/context.ts';
import { approvedPlanArtefact, verifyApproval } from '../plan-rules.ts';

export const checkApproval: Step<'planning' | 'decisions' | 'build'> = {
  onlyDecides: true,
  async run(context) {
    const { run, ticket, config, tracker } = context;
    const approval = await verifyApproval(context);
    switch (approval.kind) {
      case 'refused': {
        const body = paragraphs(
          `**Back to planning: nothing is built.** ${approval.reason}`,
          `Once the current plan is attached, an approver can move the ticket to ${tracker.statusName('planApproved')} or comment \`@agent approve\`.`,
        );
        return {
          kind: 'rejected',
          cause: 'refused',
          reason: approval.reason,
          findings: [],
          changes: { decisions: { approval: null } },
          deliveries: [
            {
              kind: 'comment',
              marker: `refused-${run.decisions.approval?.via ?? ''}-${run.decisions.approval?.id ?? ''}`,
              body,
            },
          ],
        };
      }
      case 'unreadable':
        return {
          kind: 'blocked',
          reason: approval.reason,
          changes: {
            decisions: { approval: null },
            planning: { plan: run.planning.plan && { ...run.planning.plan, basis: '' } },
          },
        };
      case 'valid': {
        const { plan, name, author, at } = approval;
        const planned = redactPlan(plan, context.redact).assumptions.map((item) => ({
          ...item,
          planned: true as const,
        }));
        const writers = run.build.assumptions.filter((item) => !item.planned);
        const line = `${author.name} approved plan v${plan.version}.`;
        return {
          kind: 'passed',
          ...(plan.split && { exit: 'split' }),
          ...(!run.history.trail.includes(line) && { trail: line }),
          changes: {
            planning: {
              lane: laneOf(ticket.labels, Object.keys(config.lanes)),
              plan: { version: plan.version, name, digest: digest(plan), basis: plan.basis },
              said: null,
              // What was said just before the approval was approved with it. What came later waits for a round.
              ...takenAsGuidance(run, ticket, at, config.tracker.approvers ?? null),
            },
            build: { assumptions: withAssumptions(planned, writers) },
          },
          artefacts: [
            { name: approvedPlanArtefact(run), text: planDocument(redactPlan(plan, context.redact)) },
          ],
        };
      }
    }
  },
};
