import { fetchTips } from '../../branches/branches.ts';
import { laneIn, repositoryIn, workIn, type RunContext } from '../../branches/context.ts';
import type { Work } from '../../run/parts/build.ts';

export interface BaseNow {
  tips: (string | null)[];
  /** The branch that the work was cut from. */
  branch: string;
  hasMoved: boolean;
  /** For `sync`, which then brings the work up to there. */
  work: Work;
}

/** For the steps that wait for somebody to fix the base. */
export async function baseNow(context: RunContext): Promise<BaseNow> {
  const work = workIn(context.run);
  const repository = await repositoryIn(context);
  const { base, lane } = await fetchTips(context, repository, work);
  const lacksBase = !(await repository.contains(work.head, base));
  const laneHasMoved = lane !== null && lane !== work.laneTip;
  return {
    tips: [base, lane],
    branch: lane === null ? laneIn(context).base : work.laneBranch,
    hasMoved: lacksBase || laneHasMoved,
    // The proof must not take the old base's failure for the new tests'.
    work: { ...work, merging: lacksBase ? base : null, cutFrom: laneHasMoved ? lane : base },
  };
}

/** The same tips, without fetching. */
export async function peekAtBase(context: RunContext): Promise<BaseNow['tips']> {
  const branches = [laneIn(context).base, workIn(context.run).laneBranch];
  const tips = await (await repositoryIn(context)).peek(branches, 0);
  return branches.map((branch) => tips.get(branch) ?? null);
}
