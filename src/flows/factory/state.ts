import * as z from 'zod';
import { shorten } from '../../basics/markdown.ts';
import type { Flow } from '../../run/flow.ts';
import { NamedTest } from '../../run/plan.ts';
import type { Run } from '../../run/run.ts';

export const Depth = z.enum(['lite', 'standard']);
export type Depth = z.infer<typeof Depth>;

export const Route = z.object({
  flow: z.enum(['feature', 'chore', 'hotfix']),
  severity: z.enum(['low', 'medium', 'high', 'critical']),
  surfaces: z.array(z.string()),
  depth: Depth,
  confidence: z.number().min(0).max(1),
});
export type Route = z.infer<typeof Route>;

/** The result of one hotfix writer: the letter that labelled its fix for the arbiter, or why it was disqualified. */
const Racer = z.object({ strategy: z.string(), letter: z.string().nullable(), fault: z.string().nullable() });
export type Racer = z.infer<typeof Racer>;

/** What the factory's flows keep on a run. */
const FactoryState = z.object({
  route: Route.nullable(),
  /** The one question that the router may ask. */
  question: z.string().nullable(),
  /** Why the ticket came back to the router. */
  misrouted: z.string().nullable(),
  /** The blast radius: paths that the change can affect without touching them. */
  reach: z.array(z.string()),
  /** Files that the writer added to its own scope. */
  widened: z.array(z.string()),
  /** Existing tests that the writer changed beyond the plan. */
  changesTests: z.array(NamedTest).default([]),
  /** Criteria that the arbiter cut from the scope. */
  dropped: z.array(z.string()),
  droppedFor: z.string().default(''),
  race: z.array(Racer).default([]),
  winner: z.object({ letter: z.string(), reason: z.string() }).nullable().default(null),
  /** Guarded paths that a person has allowed. */
  permitted: z.array(z.string()),
  /** The questions of assumptions that a person has seen and approved. */
  accepted: z.array(z.string()),
  released: z.object({ author: z.string(), commit: z.string() }).nullable(),
  /** The name of its attachment. */
  retrospective: z.string().nullable(),
  /** How many corrections and requests there were when the retrospective was last asked for. */
  retrospectiveAfter: z.number().nullable().default(null),
});
type FactoryState = z.infer<typeof FactoryState>;

/** For a model's words in the state, which travels in the small record on the ticket. */
export const REASON_CHARACTERS = 1000;

export const EMPTY_STATE: FactoryState = {
  route: null,
  question: null,
  misrouted: null,
  reach: [],
  widened: [],
  changesTests: [],
  dropped: [],
  droppedFor: '',
  race: [],
  winner: null,
  permitted: [],
  accepted: [],
  released: null,
  retrospective: null,
  retrospectiveAfter: null,
};

export function stateOf(run: Run): FactoryState {
  return FactoryState.parse(run.flowState);
}

export function withState(flowState: Partial<FactoryState>): { flowState: Partial<FactoryState> } {
  return { flowState };
}

/** How the state travels in the record on the ticket, which anyone can edit. */
export const STATE_ON_TICKET: Pick<Flow, 'emptyState' | 'shortened' | 'recovered'> = {
  emptyState: EMPTY_STATE,
  shortened(run) {
    const state = stateOf(run);
    const clip = (text: string): string => shorten(text, 200);
    return {
      ...state,
      reach: state.reach.slice(0, 30),
      changesTests: [],
      droppedFor: clip(state.droppedFor),
      race: state.race.map((racer) => ({ ...racer, fault: racer.fault && clip(racer.fault) })),
      winner: state.winner && { ...state.winner, reason: clip(state.winner.reason) },
    };
  },
  recovered(run) {
    const { data } = FactoryState.safeParse(run.flowState);
    return data ? { ...run, flowState: { ...data, permitted: [] } } : null;
  },
};

/** Depth sets effort and budgets. It never decides whether a gate runs. */
export function effortAt(
  depth: Depth,
  attempts: number,
): { attempts: number; redrafts: number; reconTurns: number } {
  return depth === 'standard'
    ? { attempts, redrafts: 2, reconTurns: 30 }
    : { attempts: Math.min(attempts, 2), redrafts: 1, reconTurns: 10 };
}
