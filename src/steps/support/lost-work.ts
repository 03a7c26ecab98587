import { CloneReplaced, CommitGone } from '../../basics/errors.ts';
import { treeIn } from '../../ports/receipt-tree.ts';
import type { Receipts } from '../../ports/receipts.ts';
import { NO_WORK, type Run } from '../../run/run.ts';
import { WORK_LOST, type StepResult } from '../../run/step-result.ts';
import { laneIn, repositoryIn, type Context, type Step } from './context.ts';

/** Runs a step, unless the commits that it works on went with a clone. Then the run goes back to make them again. */
export async function runUnlessWorkIsLost(step: Step, context: Context): Promise<StepResult> {
  try {
    return (await lostWork(context)) ?? (await step.run({ ...context, receipts: usableReceipts(context) }));
  } catch (error) {
    if (error instanceof CommitGone && context.run.errand === null) return goBack(context.run, {});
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

async function lostWork(context: Context): Promise<StepResult | null> {
  const { run, config } = context;
  const { work } = run;
  // A stop must reach people whatever git can do, and a missing lane is for the step to report.
  if (!work || run.stop !== null || run.errand !== null || !Object.hasOwn(config.lanes, run.lane ?? ''))
    return null;
  const repository = await repositoryIn(context);
  if ((await repository.has(work.head)) && (await repository.has(work.baseTip))) return null;

  const { base } = laneIn(context);
  const tips = await repository.fetch([base, work.laneBranch, work.branch]);
  const baseTip = tips.get(base);
  // Work that has landed is not lost, even if a squash has left no copy of its commits.
  if (baseTip === undefined || work.head === run.landing?.commit) return null;
  const [hasHead, hasBase] = [await repository.has(work.head), await repository.has(work.baseTip)];
  if (hasHead && hasBase) return null;
  return goBack(run, {
    needsWriter: run.needsWriter || !hasHead,
    work: {
      ...work,
      head: hasHead ? work.head : (tips.get(work.branch) ?? tips.get(work.laneBranch) ?? baseTip),
      baseTip: hasBase ? work.baseTip : baseTip,
      merging: work.merging !== null && (await repository.has(work.merging)) ? work.merging : null,
    },
  });
}

/** Drops what was known of the lost commits, as a run does that is known only from its ticket. */
function goBack({ work, landing, pullRequest, request, sequence }: Run, changes: Partial<Run>): StepResult {
  const body =
    "**The work that you were asked about is lost:** its commits were only in Lanekeeper's clone, which was damaged or deleted. It is being written and reviewed again, and you will be asked again.";
  return {
    kind: 'rejected',
    cause: WORK_LOST,
    reason: 'Commits that were never pushed are no longer in the clone, so that work is done again.',
    findings: [],
    changes: { ...NO_WORK, work, landing, pullRequest, request: null, lastRejection: null, ...changes },
    deliveries: request ? [{ kind: 'comment', marker: `work-lost-${sequence}`, body }] : [],
  };
}

/** A finished call of the writer is of no use once the tree that it left is gone. */
function usableReceipts(context: Context): Receipts {
  const { receipts } = context;
  return {
    async find(runId, callId) {
      const receipt = await receipts.find(runId, callId);
      const tree = treeIn(receipt);
      return tree === null || (await (await repositoryIn(context)).has(tree)) ? receipt : null;
    },
    keep: (runId, callId, receipt) => receipts.keep(runId, callId, receipt),
    clear: (runId) => receipts.clear(runId),
  };
}
