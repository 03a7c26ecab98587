import type { Flow } from '../run/flow.ts';
import type { Gate } from './gate.ts';

/** Every flow; `lanekeeper review` and `eval`; `@critic only`; each of a hotfix's rival fixes. */
export type Occasion = 'flow' | 'review' | 'grade' | 'race';

export interface GateRow {
  name: string;
  /**
   * - `command`: runs every time, and cannot be waived.
   * - `rule`: runs every time, and leaves out the findings that a person has waived.
   * - `opinion`: judges the same work once. Its pass stands, and so does a waiver of what it said.
   */
  kind: 'command' | 'rule' | 'opinion';
  runsIn: Occasion[];
  /** Whether it must have let through exactly the work that lands. */
  landingNeedsIt: boolean;
  /** What a failure costs in a flow. `flows/common.ts` has the edge for each. */
  onFailure: 'attempt' | 'attempt or wait' | 'attempt or plan' | 'free round' | 'late' | 'stop';
  /** A gate loads on first use, which keeps an idle daemon small. */
  load: () => Promise<Gate>;
}

/** Every gate, in the order in which they run: the cheap ones before any reviewer is paid. */
export const GATES: GateRow[] = [
  {
    name: 'guards',
    kind: 'rule',
    runsIn: ['flow', 'review', 'grade', 'race'],
    landingNeedsIt: true,
    onFailure: 'attempt',
    load: async () => (await import('./guards/guards-gate.ts')).guardsGate,
  },
  {
    name: 'learned',
    kind: 'rule',
    runsIn: ['flow', 'review', 'grade'],
    landingNeedsIt: true,
    onFailure: 'attempt',
    load: async () => (await import('./guards/learned-gate.ts')).learnedGate,
  },
  {
    name: 'knowledge',
    kind: 'rule',
    runsIn: ['flow', 'review', 'grade'],
    landingNeedsIt: true,
    onFailure: 'attempt',
    load: async () => (await import('./guards/knowledge-gate.ts')).knowledgeGate,
  },
  {
    name: 'checks',
    kind: 'command',
    runsIn: ['flow', 'review', 'grade', 'race'],
    landingNeedsIt: true,
    onFailure: 'attempt or wait',
    load: async () => (await import('./commands/command-gates.ts')).checksGate,
  },
  {
    name: 'oldTests',
    kind: 'opinion',
    runsIn: ['flow', 'review'],
    landingNeedsIt: true,
    onFailure: 'attempt or plan',
    load: async () => (await import('./proof/old-tests-gate.ts')).oldTestsGate,
  },
  {
    name: 'proof',
    kind: 'opinion',
    runsIn: ['flow', 'review', 'race'],
    landingNeedsIt: true,
    onFailure: 'attempt',
    load: async () => (await import('./proof/proof-gate.ts')).proofGate,
  },
  {
    name: 'mutants',
    kind: 'opinion',
    runsIn: ['flow', 'review'],
    landingNeedsIt: true,
    onFailure: 'attempt',
    load: async () => (await import('./proof/mutants-gate.ts')).mutantsGate,
  },
  {
    name: 'coverage',
    kind: 'command',
    runsIn: ['flow', 'review', 'grade'],
    landingNeedsIt: false,
    onFailure: 'stop',
    load: async () => (await import('./commands/coverage-gate.ts')).coverageGate,
  },
  {
    name: 'devCritic',
    kind: 'opinion',
    runsIn: ['flow'],
    landingNeedsIt: false,
    onFailure: 'free round',
    load: async () => (await import('./critic/dev-critic-gate.ts')).devCriticGate,
  },
  {
    name: 'critic',
    kind: 'opinion',
    runsIn: ['flow', 'review', 'grade'],
    landingNeedsIt: true,
    onFailure: 'attempt',
    load: async () => (await import('./critic/critic-gate.ts')).criticGate,
  },
  {
    name: 'panel',
    kind: 'opinion',
    runsIn: ['flow', 'review'],
    landingNeedsIt: true,
    onFailure: 'attempt',
    load: async () => (await import('./critic/panel-gate.ts')).panelGate,
  },
  {
    name: 'suite',
    kind: 'command',
    runsIn: ['flow', 'review'],
    landingNeedsIt: true,
    onFailure: 'late',
    load: async () => (await import('./commands/command-gates.ts')).suiteGate,
  },
];

export function gateNamed(name: string): GateRow {
  const gate = GATES.find((row) => row.name === name);
  if (!gate) throw new Error(`There is no gate "${name}".`);
  return gate;
}

export function gatesIn(occasion: Occasion): GateRow[] {
  return GATES.filter(({ runsIn }) => runsIn.includes(occasion));
}

/** The passes that work needs before it lands. */
export function passesToLand({ approval }: Flow): string[] {
  const gates = GATES.filter(({ landingNeedsIt }) => landingNeedsIt).map(({ name }) => name);
  return approval.pass === undefined ? gates : [...gates, approval.pass];
}
