import type { GateStep, StepTable } from '../../steps/support/context.ts';
import { questionAtStop } from './approval.ts';

export const FACTORY_STEPS: StepTable = {
  classify: async () => (await import('./steps/classify.ts')).classify,
  awaitAnswer: async () => (await import('./steps/await-answer.ts')).awaitAnswer,
  dispatch: async () => (await import('./steps/dispatch.ts')).dispatch,
  recon: async () => (await import('./steps/recon.ts')).recon,
  clarify: async () => (await import('./steps/clarify.ts')).clarify,
  author: async () => (await import('./steps/author.ts')).author,
  specGate: async () => (await import('./steps/spec-gate.ts')).specGate,
  arbitrate: async () => (await import('./steps/arbitrate.ts')).arbitrate,
  testClaim: async () => (await import('./steps/test-claim.ts')).testClaim,
  triage: async () => (await import('./steps/triage.ts')).triage,
  race: async () => (await import('./steps/race.ts')).race,
  pick: async () => (await import('./steps/pick.ts')).pick,
  countAssumptions: async () => (await import('./steps/count-assumptions.ts')).countAssumptions,
  present: async () => (await import('./steps/present.ts')).present,
  retrospective: async () => (await import('./steps/retrospective.ts')).retrospective,
  lateRetrospective: async () => (await import('./steps/retrospective.ts')).lateRetrospective,
  audit: async () => (await import('./steps/audit.ts')).audit,
  landReleased: async () => (await import('../../steps/land.ts')).land,
  escalateUnpushed: async () =>
    (await import('../../steps/escalate.ts')).escalate({ pushes: false, question: questionAtStop }),
};

export const FACTORY_GATES: Record<string, () => Promise<GateStep>> = {
  untouchedTests: async () => (await import('./gates/variants.ts')).untouchedTests,
  haltingGuards: async () => (await import('./gates/variants.ts')).haltingGuards,
  fullPanel: async () => (await import('./gates/variants.ts')).fullPanel,
  checkAnswer: async () => (await import('./gates/check-answer.ts')).checkAnswer,
};
