import { digest } from '../../basics/digest.ts';
import { Blocked } from '../../basics/errors.ts';
import { planDocument, readPlan } from '../../reports/plan.ts';
import { basisOf } from '../../run/basis.ts';
import { withChangedTests, type Plan } from '../../run/plan.ts';
import { withAssumptions, type StatedAssumption } from '../../run/planning/assumptions.ts';
import { takenIn } from '../../run/steering/advice.ts';
import type { Effects } from '../../run/step-result.ts';
import type { Context, PlanRules } from '../../steps/support/context.ts';
import { nextVersion, type PlanDraft } from '../../steps/support/plans.ts';
import { attached } from './attached.ts';
import { haltForGuarded } from './requests.ts';
import { stateOf, withState } from './state.ts';

/** The effects that activate a plan without approval. It is attached with no comment, and unlocks no protected path. */
export function enactPlan(
  context: Context,
  draft: Omit<PlanDraft, 'basis' | 'assumptions'> & { assumptions: StatedAssumption[] },
): Effects<'planning' | 'build' | 'history'> {
  const { run, ticket, config } = context;
  const assumptions = withAssumptions(run.build.assumptions, draft.assumptions);
  const plan = nextVersion(
    context,
    { ...draft, assumptions, authored: true, basis: basisOf(ticket, Object.keys(config.lanes)) },
    [],
  );
  const name = `${plan.key}-plan-v${plan.version}.md`;
  return {
    changes: {
      planning: {
        plan: { version: plan.version, name, digest: digest(plan), basis: plan.basis, authored: true },
        ...takenIn(run, ticket),
      },
      build: { assumptions, needsWriter: true, findings: [], lastRejection: null },
      history: { round: Math.max(run.history.round, 1) },
    },
    artefacts: [{ name, text: planDocument(plan) }],
    deliveries: [{ kind: 'attachment', name }],
  };
}

/** With the files that have since joined its scope. Only a person's permission unlocks a guarded path. */
async function authoredPlan(context: Context): Promise<Plan> {
  const { run, tracker } = context;
  if (!run.planning.plan?.authored) throw new Blocked('This ticket has no plan in force.');
  const { name, digest: expected } = run.planning.plan;
  const document = await attached(context, name);
  const written = document === null ? null : readPlan(document);
  if (written === null || digest(written) !== expected) {
    throw new Blocked(
      `${name} cannot be read, or is not as it was written. Move the ticket to ${tracker.statusName('readyForPlanning')} for a new one.`,
    );
  }
  const { widened, permitted, changesTests } = stateOf(run);
  return {
    ...withChangedTests(written, changesTests),
    files: [...written.files, ...widened, ...permitted],
    unlocks: permitted,
  };
}

/** A plan that needed no approval is simply widened. The additions are shown when the finished work is presented. */
export const planRules: PlanRules = {
  inForce: authoredPlan,
  async widen(context, { wanted, locked, changesTests, reason }) {
    const widened = [...stateOf(context.run).widened, ...wanted.filter((path) => !locked.includes(path))];
    const changes = withState({
      widened,
      changesTests: [...stateOf(context.run).changesTests, ...changesTests],
    });
    const halted = await haltForGuarded(context, locked);
    if (halted) return { ...halted, changes: { decisions: halted.changes?.decisions, ...changes } };
    return { kind: 'rejected', cause: 'widerPlan', reason, findings: [], changes };
  },
};
