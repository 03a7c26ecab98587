import * as z from 'zod';
import { Run } from './run.ts';

// Format 1, in the store and on tickets, has every part's fields side by side. So no two parts may share a field's name.

const { position, budget, planning, decisions, build, review, release, history, flowState, ...identity } =
  Run.shape;
const { sideStep, ...otherPosition } = position.shape;

export const StoredRun = z.object({
  version: z.literal(1),
  ...identity,
  ...otherPosition,
  errand: sideStep,
  ...budget.shape,
  ...planning.shape,
  ...decisions.shape,
  ...build.shape,
  ...review.shape,
  ...release.shape,
  ...history.shape,
  factory: flowState,
});
export type StoredRun = z.infer<typeof StoredRun>;

export function toStored(run: Run): StoredRun {
  const { position, budget, planning, decisions, build, review, release, history, flowState, ...identity } =
    run;
  const { sideStep: errand, ...place } = position;
  const parts = {
    ...place,
    ...budget,
    ...planning,
    ...decisions,
    ...build,
    ...review,
    ...release,
    ...history,
  };
  return { version: 1, ...identity, ...parts, errand, factory: flowState };
}

/** Parses a stored run. Each part takes its own fields and passes over the rest. */
export const RunFromStored = z
  .looseObject({ version: StoredRun.shape.version })
  .transform((all): unknown => ({
    ...all,
    position: { ...all, sideStep: all.errand },
    budget: all,
    planning: all,
    decisions: all,
    build: all,
    review: all,
    release: all,
    history: all,
    flowState: all.factory,
  }))
  .pipe(Run);
