import { isOutage, messageOf } from '../basics/errors.ts';
import { currentTips, withLaneLock } from '../branches/branches.ts';
import { repositoryIn, workIn, worktreeOf } from '../branches/context.ts';
import type { Step } from './support/context.ts';

/** Clears up after a merge. */
export const finish: Step<'build' | 'review'> = {
  async run(context) {
    const { run, log } = context;
    const work = workIn(run);
    const repository = await repositoryIn(context);
    await worktreeOf(repository, run).remove();
    await repository.setTip(work.branch, null);
    try {
      await withLaneLock(context, repository, work.laneBranch, () => currentTips(context, repository, work));
    } catch (error) {
      if (isOutage(error)) throw error;
      context.signal.throwIfAborted();
      // This ticket is done all the same. The next one to use the branch meets the same problem, and reports it.
      log.warn({ ticket: run.key, reason: messageOf(error) }, 'lane branch not retired');
    }
    const body = `**Done:** ${run.release.pullRequest?.url ?? 'the pull request'} was merged. Nothing more is needed.`;
    return {
      kind: 'passed',
      changes: { build: { findings: [] }, review: { evidence: [] } },
      deliveries: [{ kind: 'comment', marker: `merged-${run.release.pullRequest?.number ?? 0}`, body }],
    };
  },
};
