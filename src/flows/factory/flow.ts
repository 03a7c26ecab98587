import type { Stage } from '../../run/flow.ts';
import type { Context, FlowDefinition, PlanRules } from '../../steps/support/context.ts';
import {
  atPersonsWord,
  bounded,
  buildLoop,
  release,
  RESUMING,
  SIDE_STEPS,
  stop,
  type FlowOptions,
  type Link,
} from '../common.ts';
import { STOPPING_EARLIER_PARTS } from '../stopping-parts.ts';
import { APPROVAL } from './approval.ts';
import { Depth, effortAt, Route, STATE_ON_TICKET } from './state.ts';

type Stages = Record<string, Stage>;

/** What sets a factory flow apart. It starts at the first of its own stages. */
interface Variant {
  opening: Stages;
  afterWriter?: Link[];
  closing?: Stages;
}

const FIRST_STAGE = { feature: 'recon', chore: 'recon', hotfix: 'triage' };
/** A person approves a split before any ticket is made, in every flow. Its parts then come back here. */
const SPLIT = 'staged/revalidate';

const WIDER_PLAN = bounded('implement', 'widenings of the scope', 2);
const REROUTE = { misrouted: bounded('factory/classify', 'returns to the router', 1) };

/** These pass their findings on in the store, so a run that is known only from its ticket begins them again. */
function planning(recoverAt: string): (step: string, next: string, rejected?: Stage['rejected']) => Stage {
  return (step, next, rejected = {}) => ({ step, status: 'inPlanning', next, rejected, recoverAt });
}

const VARIANTS: Record<Route['flow'], (depth: Depth, redrafts: number) => Variant> = {
  feature(depth, redrafts) {
    const stage = planning('recon');
    return {
      opening: {
        recon: stage('recon', depth === 'standard' ? 'clarify' : 'author'),
        ...(depth === 'standard' && { clarify: stage('clarify', 'author') }),
        author: stage('author', 'specGate'),
        specGate: stage('specGate', 'plannedAssumptions', {
          noGo: bounded('author', 'redrafts', redrafts, 'arbitrate'),
        }),
        arbitrate: stage('arbitrate', 'lastDraft'),
        lastDraft: stage('author', 'lastSpecGate'),
        lastSpecGate: stage('specGate', 'plannedAssumptions'),
        plannedAssumptions: { step: 'countAssumptions', status: 'inPlanning', next: 'resume', builds: true },
      },
    };
  },

  chore() {
    const stage = planning('recon');
    return {
      opening: { recon: stage('recon', 'testClaim'), testClaim: stage('testClaim', 'resume', REROUTE) },
      afterWriter: [{ name: 'untouchedTests', rejected: REROUTE }],
    };
  },

  hotfix(_depth, redrafts) {
    const none = { none: bounded('triage', 'returns to triage', redrafts) };
    const racing = { status: 'inDevelopment', builds: true, recoverAt: 'triage' } as const;
    return {
      opening: {
        triage: planning('triage')('triage', 'cut'),
        cut: { ...racing, step: 'sync', next: 'beforeRace' },
        beforeRace: {
          ...racing,
          step: 'checkBase',
          next: 'race',
          rejected: { baseMoved: atPersonsWord('cut') },
        },
        race: { ...racing, step: 'race', next: 'pick', rejected: none },
        pick: { ...racing, step: 'pick', next: 'implement', rejected: { ...none, widerPlan: WIDER_PLAN } },
      },
      afterWriter: [{ name: 'writeRetrospective', step: 'retrospective' }],
      closing: { retrospective: { step: 'lateRetrospective', status: 'codeReview', next: 'audit' } },
    };
  },
};

const SHARED = {
  ...STATE_ON_TICKET,
  approval: APPROVAL,
  sideSteps: SIDE_STEPS,
  steering: STOPPING_EARLIER_PARTS,
  planRules: async (): Promise<PlanRules> => (await import('./plan-rules.ts')).planRules,
  ownAccount: async (context: Context) => (await import('./account.ts')).factoryAccount(context),
  retrospective: async (context: Context) => (await import('./attached.ts')).retrospectiveIn(context),
};

/** Classify, then dispatch. The other stages admit the ticket, and wait for the answer to the router's one question. */
function router({ attempts }: FlowOptions): FlowDefinition {
  const exits = Route.shape.flow.options.flatMap((kind) =>
    Depth.options.map((depth) => [`${kind}:${depth}`, `${kind}:${depth}/${FIRST_STAGE[kind]}`] as const),
  );
  const again = 'revalidate';
  return {
    name: 'factory',
    ...SHARED,
    attempts,
    entries: {
      start: 'validate',
      replan: again,
      split: SPLIT,
      approve: again,
      retry: again,
      regrade: again,
      override: again,
      stop: 'escalate',
    },
    stages: {
      validate: { step: 'validate', status: null, next: 'awaitBlockers', exits: { severalLanes: SPLIT } },
      revalidate: {
        step: 'validate',
        status: 'inPlanning',
        next: 'awaitBlockers',
        exits: { severalLanes: SPLIT },
      },
      awaitBlockers: { step: 'awaitBlockers', status: 'inPlanning', next: 'classify' },
      classify: {
        step: 'classify',
        status: 'inPlanning',
        next: 'dispatch',
        rejected: { unsure: atPersonsWord('awaitAnswer') },
      },
      awaitAnswer: { step: 'awaitAnswer', status: 'inPlanning', next: 'classify' },
      dispatch: {
        step: 'dispatch',
        status: 'inPlanning',
        next: 'escalate',
        exits: Object.fromEntries(exits),
      },
      ...stop('escalateUnpushed', null),
    },
  };
}

/** Stops once: when the work is built and reviewed, and before anything is pushed. */
function oneStopFlow(kind: Route['flow'], depth: Depth, given: FlowOptions): FlowDefinition {
  const { attempts, redrafts } = effortAt(depth, given.attempts);
  const options = { ...given, attempts };
  const { opening, afterWriter = [], closing = {} } = VARIANTS[kind](depth, redrafts);
  const afterPublish = Object.keys(closing)[0] ?? 'audit';
  const atTheStop = { status: 'codeReview', builds: true, recoverAt: 'resume' } as const;
  return {
    name: `${kind}:${depth}`,
    ...SHARED,
    attempts,
    entries: {
      start: FIRST_STAGE[kind],
      replan: 'factory/revalidate',
      split: SPLIT,
      approve: 'checkAnswer',
      ...RESUMING,
    },
    stages: {
      ...opening,
      ...buildLoop(options, {
        recoverAt: 'resume',
        widerPlan: WIDER_PLAN,
        afterWriter: [...afterWriter, { name: 'assumptions', step: 'countAssumptions' }],
        steps: { guards: 'haltingGuards', panel: 'fullPanel' },
        leadsTo: 'present',
        afterMerge: afterPublish,
      }),
      present: { ...atTheStop, step: 'present', next: 'land' },
      checkAnswer: {
        ...atTheStop,
        status: null,
        step: 'checkAnswer',
        next: 'resume',
        exits: { release: 'land' },
        rejected: { refused: atPersonsWord('resume') },
      },
      ...release(options, { recoverAt: 'resume', land: 'landReleased', afterPublish }),
      ...closing,
      audit: { step: 'audit', status: 'codeReview', next: 'follow' },
      ...stop('escalateUnpushed', afterPublish),
    },
  };
}

export function factoryFlows(options: FlowOptions): FlowDefinition[] {
  return [
    router(options),
    ...Route.shape.flow.options.flatMap((kind) =>
      Depth.options.map((depth) => oneStopFlow(kind, depth, options)),
    ),
  ];
}
