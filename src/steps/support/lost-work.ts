import { CloneReplaced, CommitGone } from '../../basics/errors.ts';
import { laneIn, repositoryIn } from '../../branches/context.ts';
import { EMPTY_REVIEW } from '../../run/parts/review.ts';
import type { Changes, Run } from '../../run/run.ts';
import { WORK_LOST, type AnyResult, type StepResult } from '../../run/step-result.ts';
import type { Context, GateStep } from './context.ts';

/** Runs a step, unless the commits that it works on went with a clone. Then the run goes back to make them again. */
export async function runUnlessWorkIsLost(step: GateStep, context: Context): Promise<AnyResult> {
  try {
    return (await lostWork(context)) ?? (await step.run(context));
  } catch (error) {
    if (error instanceof CommitGone && context.run.position.sideStep === null) return goBack(context.run, {});
    throw error;
  }
}

/** A step is safe to repeat, and needs no wait when all that stopped it has just been put right. */
export function againInNewClone<T>(work: () => Promise<T>): Promise<T> {
  return work().catch((error: unknown) => {
    if (error instanceof CloneReplaced) return work();
    throw error;
  });
}

type Lost = StepResult<'decisions' | 'build' | 'review'>;

async function lostWork(context: Context): Promise<Lost | null> {
  const { run, config } = context;
  const { work } = run.build;
  // A stop must reach people whatever git can do, and a missing lane is for the step to report.
  if (
    !work ||
    run.position.stop !== null ||
    run.position.sideStep !== null ||
    !Object.hasOwn(config.lanes, run.planning.lane ?? '')
  )
    return null;
  const repository = await repositoryIn(context);
  if ((await repository.has(work.head)) && (await repository.has(work.baseTip))) return null;

  const { base } = laneIn(context);
  const tips = await repository.fetch([base, work.laneBranch, work.branch]);
  const baseTip = tips.get(base);
  // Work that has landed is not lost, even if a squash has left no copy of its commits.
  if (baseTip === undefined || work.head === run.release.landing?.commit) return null;
  const [hasHead, hasBase] = [await repository.has(work.head), await repository.has(work.baseTip)];
  if (hasHead && hasBase) return null;
  return goBack(run, {
    needsWriter: run.build.needsWriter || !hasHead,
    work: {
      ...work,
      head: hasHead ? work.head : (tips.get(work.branch) ?? tips.get(work.laneBranch) ?? baseTip),
      baseTip: hasBase ? work.baseTip : baseTip,
      merging: work.merging !== null && (await repository.has(work.merging)) ? work.merging : null,
    },
  });
}

/** Drops what was known of the lost commits, as a run does that is known only from its ticket. */
function goBack({ decisions, position }: Run, build: Changes['build']): Lost {
  const body =
    "**The work that you were asked about is lost:** its commits were only in Lanekeeper's clone, which was damaged or deleted. It is being written and reviewed again, and you will be asked again.";
  return {
    kind: 'rejected',
    cause: WORK_LOST,
    reason: 'Commits that were never pushed are no longer in the clone, so that work is done again.',
    findings: [],
    changes: {
      decisions: { request: null },
      build: { assumptions: [], lastRejection: null, ...build },
      review: EMPTY_REVIEW,
    },
    deliveries: decisions.request
      ? [{ kind: 'comment', marker: `work-lost-${position.sequence}`, body }]
      : [],
  };
}
