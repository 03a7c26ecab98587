import { diskFaultAsOutage } from '../core/errors.ts';
import type { Steps } from '../core/step.ts';
import { gateStep } from '../gates/gate-step.ts';
import type { Services, Step } from '../work/context.ts';
import { againInNewClone, runUnlessWorkIsLost } from '../work/lost-work.ts';

/** What must have passed, or been overridden, for exactly the diff that lands. */
const LANDING_GATES = ['guards', 'learned', 'knowledge', 'checks', 'proof', 'critic', 'panel', 'suite'];

const RELEASE_GATES = [...LANDING_GATES, 'release'];

/** Every step that a flow can name. Each loads on first use, which keeps an idle daemon small. */
const CATALOGUE: Record<string, () => Promise<Step>> = {
  validate: async () => (await import('../steps/validate.ts')).validate,
  plan: async () => (await import('../steps/plan.ts')).plan,
  awaitApproval: async () => (await import('../steps/await-approval.ts')).awaitApproval,
  checkApproval: async () => (await import('../steps/check-approval.ts')).checkApproval,
  awaitBlockers: async () => (await import('../steps/await-blockers.ts')).awaitBlockers,
  sync: async () => (await import('../steps/sync.ts')).sync,
  implement: async () => (await import('../steps/implement.ts')).implement,
  guards: async () => gateStep((await import('../gates/guards.ts')).guardsGate),
  writeBack: async () => (await import('../steps/write-back.ts')).writeBack,
  learned: async () => gateStep((await import('../gates/learned.ts')).learnedGate),
  knowledge: async () => gateStep((await import('../gates/knowledge.ts')).knowledgeGate),
  checks: async () => gateStep((await import('../gates/commands.ts')).checksGate),
  awaitBase: async () => (await import('../steps/await-base.ts')).awaitBase,
  proof: async () => gateStep((await import('../gates/proof.ts')).proofGate),
  coverage: async () => gateStep((await import('../gates/coverage.ts')).coverageGate),
  devCritic: async () => gateStep((await import('../gates/dev-critic.ts')).devCriticGate),
  critic: async () => gateStep((await import('../gates/critic.ts')).criticGate),
  panel: async () => gateStep((await import('../gates/panel.ts')).panelGate),
  suite: async () => gateStep((await import('../gates/commands.ts')).suiteGate),
  land: async () => (await import('../steps/land.ts')).land(LANDING_GATES),
  publish: async () => (await import('../steps/publish.ts')).publish,
  follow: async () => (await import('../steps/follow.ts')).follow,
  finish: async () => (await import('../steps/finish.ts')).finish,
  escalate: async () => (await import('../steps/escalate.ts')).escalate({ pushes: true }),
  awaitPerson: async () => (await import('../steps/await-person.ts')).awaitPerson,
  putAway: async () => (await import('../steps/put-away.ts')).putAway,
  grade: async () => (await import('../steps/grade.ts')).grade,

  classify: async () => (await import('../steps/factory/classify.ts')).classify,
  awaitAnswer: async () => (await import('../steps/factory/await-answer.ts')).awaitAnswer,
  dispatch: async () => (await import('../steps/factory/dispatch.ts')).dispatch,
  recon: async () => (await import('../steps/factory/recon.ts')).recon,
  clarify: async () => (await import('../steps/factory/clarify.ts')).clarify,
  author: async () => (await import('../steps/factory/author.ts')).author,
  specGate: async () => (await import('../steps/factory/spec-gate.ts')).specGate,
  arbitrate: async () => (await import('../steps/factory/arbitrate.ts')).arbitrate,
  testClaim: async () => (await import('../steps/factory/test-claim.ts')).testClaim,
  triage: async () => (await import('../steps/factory/triage.ts')).triage,
  race: async () => (await import('../steps/factory/race.ts')).race,
  pick: async () => (await import('../steps/factory/pick.ts')).pick,
  countAssumptions: async () => (await import('../steps/factory/count-assumptions.ts')).countAssumptions,
  present: async () => (await import('../steps/factory/present.ts')).present,
  checkAnswer: async () => (await import('../steps/factory/check-answer.ts')).checkAnswer,
  retrospective: async () => (await import('../steps/factory/retrospective.ts')).retrospective,
  untouchedTests: async () => gateStep((await import('../gates/factory.ts')).untouchedTestsGate),
  haltingGuards: async () => gateStep((await import('../gates/factory.ts')).haltingGuardsGate),
  fullPanel: async () => gateStep((await import('../gates/factory.ts')).fullPanelGate),
  landReleased: async () => (await import('../steps/land.ts')).land(RELEASE_GATES),
  audit: async () => (await import('../steps/factory/audit.ts')).audit(RELEASE_GATES),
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
