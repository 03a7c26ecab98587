import { diskFaultAsOutage } from '../basics/errors.ts';
import type { Steps } from '../run/step-result.ts';
import type { Services, Step } from '../steps/support/context.ts';
import { gateStep } from '../steps/support/gate-step.ts';
import { againInNewClone, runUnlessWorkIsLost } from '../steps/support/lost-work.ts';

/** What must have passed, or been overridden, for exactly the diff that lands. */
const LANDING_GATES = ['guards', 'learned', 'knowledge', 'checks', 'proof', 'critic', 'panel', 'suite'];

const RELEASE_GATES = [...LANDING_GATES, 'release'];

/** Every step that a flow can name. Each loads on first use, which keeps an idle daemon small. */
const CATALOGUE: Record<string, () => Promise<Step>> = {
  validate: async () => (await import('../steps/validate.ts')).validate,
  plan: async () => (await import('./staged/steps/plan.ts')).plan,
  awaitApproval: async () => (await import('./staged/steps/await-approval.ts')).awaitApproval,
  checkApproval: async () => (await import('./staged/steps/check-approval.ts')).checkApproval,
  awaitBlockers: async () => (await import('../steps/await-blockers.ts')).awaitBlockers,
  sync: async () => (await import('../steps/sync.ts')).sync,
  implement: async () => (await import('../steps/implement.ts')).implement,
  guards: async () => gateStep((await import('../gates/guards/guards-gate.ts')).guardsGate),
  writeBack: async () => (await import('../steps/write-back.ts')).writeBack,
  learned: async () => gateStep((await import('../gates/guards/learned-gate.ts')).learnedGate),
  knowledge: async () => gateStep((await import('../gates/guards/knowledge-gate.ts')).knowledgeGate),
  checks: async () => gateStep((await import('../gates/commands/command-gates.ts')).checksGate),
  awaitBase: async () => (await import('../steps/await-base.ts')).awaitBase,
  proof: async () => gateStep((await import('../gates/proof/proof-gate.ts')).proofGate),
  coverage: async () => gateStep((await import('../gates/commands/coverage-gate.ts')).coverageGate),
  devCritic: async () => gateStep((await import('../gates/critic/dev-critic-gate.ts')).devCriticGate),
  critic: async () => gateStep((await import('../gates/critic/critic-gate.ts')).criticGate),
  panel: async () => gateStep((await import('../gates/critic/panel-gate.ts')).panelGate),
  suite: async () => gateStep((await import('../gates/commands/command-gates.ts')).suiteGate),
  land: async () => (await import('../steps/land.ts')).land(LANDING_GATES),
  publish: async () => (await import('../steps/publish.ts')).publish,
  follow: async () => (await import('../steps/follow.ts')).follow,
  finish: async () => (await import('../steps/finish.ts')).finish,
  escalate: async () => (await import('../steps/escalate.ts')).escalate({ pushes: true }),
  awaitPerson: async () => (await import('../steps/await-person.ts')).awaitPerson,
  putAway: async () => (await import('../steps/put-away.ts')).putAway,
  grade: async () => (await import('../steps/grade.ts')).grade,

  classify: async () => (await import('./factory/steps/classify.ts')).classify,
  awaitAnswer: async () => (await import('./factory/steps/await-answer.ts')).awaitAnswer,
  dispatch: async () => (await import('./factory/steps/dispatch.ts')).dispatch,
  recon: async () => (await import('./factory/steps/recon.ts')).recon,
  clarify: async () => (await import('./factory/steps/clarify.ts')).clarify,
  author: async () => (await import('./factory/steps/author.ts')).author,
  specGate: async () => (await import('./factory/steps/spec-gate.ts')).specGate,
  arbitrate: async () => (await import('./factory/steps/arbitrate.ts')).arbitrate,
  testClaim: async () => (await import('./factory/steps/test-claim.ts')).testClaim,
  triage: async () => (await import('./factory/steps/triage.ts')).triage,
  race: async () => (await import('./factory/steps/race.ts')).race,
  pick: async () => (await import('./factory/steps/pick.ts')).pick,
  countAssumptions: async () => (await import('./factory/steps/count-assumptions.ts')).countAssumptions,
  present: async () => (await import('./factory/steps/present.ts')).present,
  checkAnswer: async () => (await import('./factory/gates/check-answer.ts')).checkAnswer,
  retrospective: async () => (await import('./factory/steps/retrospective.ts')).retrospective,
  untouchedTests: async () => gateStep((await import('./factory/gates/variants.ts')).untouchedTestsGate),
  haltingGuards: async () => gateStep((await import('./factory/gates/variants.ts')).haltingGuardsGate),
  fullPanel: async () => gateStep((await import('./factory/gates/variants.ts')).fullPanelGate),
  landReleased: async () => (await import('../steps/land.ts')).land(RELEASE_GATES),
  audit: async () => (await import('./factory/steps/audit.ts')).audit(RELEASE_GATES),
  escalateUnpushed: async () => (await import('../steps/escalate.ts')).escalate({ pushes: false }),
};

export function stepNamed(name: string): Promise<Step> {
  const load = Object.hasOwn(CATALOGUE, name) ? CATALOGUE[name] : undefined;
  if (!load) throw new Error(`There is no step "${name}".`);
  return load();
}

export function stepsOver(services: Services): Steps {
  return {
    async run(name, turn) {
      try {
        const step = await stepNamed(name);
        return await againInNewClone(() =>
          runUnlessWorkIsLost(step, { ...services, ...turn, asked: new Map() }),
        );
      } catch (error) {
        throw diskFaultAsOutage(error);
      }
    },
    async watch(name, run, signal) {
      const step = await stepNamed(name);
      const watch = step.watch?.bind(step);
      if (!watch) throw new Error(`The step "${name}" waits on something that it cannot watch.`);
      return againInNewClone(() => watch({ ...services, run, signal }));
    },
  };
}
