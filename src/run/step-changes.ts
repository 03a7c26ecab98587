import * as z from 'zod';
import { Override, type OpenRequest } from './parts/decisions.ts';
import { RunReview, type Found } from './parts/review.ts';
import { changed, type Changes, type Part, type Run } from './run.ts';

type Nothing = Record<string, never>;

/** A step may drop verdicts, and never make one. */
interface NoVerdicts {
  judged: (NonNullable<RunReview['judged']> & { objection: null }) | null;
  passes: Nothing;
  gateResults: Nothing;
}

/** For work that is about to be judged afresh: no pass is kept, and there is nothing to override. */
export function unjudged({ review: { judged } }: Run): NoVerdicts {
  return { judged: judged && { ...judged, objection: null }, passes: {}, gateResults: {} };
}

/** The run's own verdicts and overrides, under another name for the same work. Only `branches/carried-verdicts.ts` makes these. */
export const CarriedVerdicts = RunReview.pick({ judged: true, passes: true, gateResults: true })
  .extend({ overrides: z.array(Override) })
  .brand<'CarriedVerdicts'>();
export type CarriedVerdicts = z.infer<typeof CarriedVerdicts>;

/** The most that a step can change. `position` and `budget` belong to the engine and to steering. */
interface Writable extends Required<
  Pick<Changes, 'planning' | 'build' | 'release' | 'history' | 'flowState'>
> {
  /** A step may ask a person, or void an approval. Only steering records an approval, an answer or an override. */
  decisions: { approval?: null; request?: OpenRequest | null; overrides?: never };
  review: Partial<Found & NoVerdicts>;
  carried: CarriedVerdicts;
}
export type StepPart = keyof Writable;

/** Changes to the named parts. The others are `never`, so that not even a spread can bring one in. */
export type StepChanges<Parts extends StepPart> = Partial<
  Pick<Writable, Parts> & Record<Exclude<Part | StepPart, Parts>, never>
>;

/** A gate's step may also record a pass. */
export type GateChanges = Omit<StepChanges<StepPart>, 'review'> & Pick<Changes, 'review'>;

export function afterChanges(run: Run, { carried, ...changes }: GateChanges): Run {
  if (!carried) return changed(run, changes);
  const { overrides, judged, passes, gateResults } = carried;
  return changed(
    changed(run, { decisions: { overrides }, review: { judged, passes, gateResults } }),
    changes,
  );
}
