import { digest } from '../../basics/digest.ts';
import { withAssumptions } from '../../flows/factory/requests.ts';
import { plansOn } from '../../flows/staged/approval.ts';
import { unlockedBy } from '../../gates/guards/protected-paths.ts';
import { redactAll } from '../../redaction/redact-all.ts';
import { planComment, planDocument, redactPlan } from '../../reports/plan.ts';
import { unread } from '../../run/cursor.ts';
import { basisOf } from '../../run/lane-choice.ts';
import { Plan } from '../../run/plan.ts';
import { hasPlanInForce } from '../../run/run.ts';
import { asksForNothing, commandIn } from '../../run/steering/read-command.ts';
import { peoplesComments } from '../../run/steering/steer.ts';
import type { Effects } from '../../run/step-result.ts';
import type { Comment } from '../../run/ticket.ts';
import { laneIn, type Context } from './context.ts';

/** People's comments that the planner has not seen, less bare commands. */
export function feedbackOn({ ticket, run }: Pick<Context, 'ticket' | 'run'>): Comment[] {
  return unread(peoplesComments(ticket.comments), run.planned).filter(({ body }) => {
    const command = commandIn(body);
    // "OK" may be the answer to the router's question.
    if (command === null) return run.factory.question !== null || !asksForNothing(body);
    const hasWords =
      (command.kind === 'retry' && command.guidance !== '') ||
      (command.kind === 'reject' && command.reason !== '');
    return command.kind === 'unknown' || (hasWords && !hasPlanInForce(run));
  });
}

type Draft = Omit<Plan, 'key' | 'version' | 'unlocks'>;

function nextVersion(context: Context, draft: Draft, unlocks: string[]): Plan {
  const { run, ticket } = context;
  const version = Math.max(run.plan?.version ?? 0, plansOn(ticket, run.keys).at(-1)?.version ?? 0) + 1;
  // The digest must be of the plan as it is stored.
  return Plan.parse(redactAll({ ...draft, key: ticket.key, version, unlocks }, context.redact));
}

/** The effects that put the next version of the plan before a person. */
export async function proposePlan(context: Context, draft: Draft, why: string | null): Promise<Effects> {
  const plan = nextVersion(
    context,
    draft,
    unlockedBy(draft.files, await context.protectionOf(laneIn(context))),
  );
  return {
    ...presentPlan(context, redactPlan(plan, context.redact), why),
    trail: `Plan v${plan.version} was written.`,
  };
}

/** The effects that put a plan in force with no person's approval. It is attached without a word, and unlocks nothing. */
export function enactPlan(context: Context, draft: Omit<Draft, 'basis'>): Effects {
  const { run, ticket, config } = context;
  const assumptions = withAssumptions(run.assumptions, draft.assumptions);
  const plan = nextVersion(
    context,
    { ...draft, assumptions, basis: basisOf(ticket, Object.keys(config.lanes)) },
    [],
  );
  const name = `${plan.key}-plan-v${plan.version}.md`;
  return {
    changes: {
      plan: { version: plan.version, name, digest: digest(plan), basis: plan.basis, authored: true },
      assumptions,
      round: Math.max(run.round, 1),
      needsWriter: true,
      findings: [],
      lastRejection: null,
    },
    artefacts: [{ name, text: planDocument(plan) }],
    deliveries: [{ kind: 'attachment', name }],
  };
}

/** The plan may have been read from the ticket, where anyone can attach one. */
export function presentPlan({ tracker, redact }: Context, plan: Plan, why: string | null): Effects {
  const name = `${plan.key}-plan-v${plan.version}.md`;
  const shown = redactPlan(plan, redact);
  const body = planComment(shown, { name, why, approvedStatus: tracker.statusName('planApproved') });
  return {
    changes: {
      plan: { version: plan.version, name, digest: digest(plan), basis: plan.basis },
      approval: null,
    },
    artefacts: [{ name, text: planDocument(shown) }],
    deliveries: [
      { kind: 'attachment', name },
      { kind: 'comment', marker: `plan-v${plan.version}`, body },
    ],
  };
}
