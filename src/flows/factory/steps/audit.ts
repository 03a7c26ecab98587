import { messageOf } from '../../../basics/errors.ts';
import { landedWork } from '../../../branches/branches.ts';
import { repositoryIn, worktreeOf } from '../../../branches/context.ts';
import { passesToLand } from '../../../gates/table.ts';
import { filesAt } from '../../../knowledge/files.ts';
import { describeWriteBack, missingWriteBack } from '../../../knowledge/run-write-back.ts';
import type { Step } from '../../../steps/support/context.ts';
import { STRATEGIES } from '../candidates.ts';
import { missingToFinish } from '../finished.ts';

/** Code, not an agent, says whether the run is finished. */
export const audit: Step = {
  async run(context) {
    const { run, ticket } = context;
    const repository = await repositoryIn(context);
    const missing = missingToFinish(run, passesToLand(context.flow), ticket.attachments);
    const { baseTip, head } = await landedWork(context, repository);
    const unwritten = await missingWriteBack(run, { repository, base: baseTip, head });
    if (unwritten !== null) missing.push(unwritten);
    for (const purpose of ['', 'read', ...Object.keys(STRATEGIES)]) {
      await worktreeOf(repository, run, purpose)
        .remove()
        .catch((error: unknown) => missing.push(`a worktree is left (${messageOf(error)})`));
    }
    if (missing.length > 0)
      return { kind: 'blocked', reason: `The run is not finished: ${missing.join('; ')}.` };
    const kept = await describeWriteBack(run, await filesAt(repository, head));
    return {
      kind: 'passed',
      trail: `Everything that finishing needs is in place.${kept === null ? '' : ` ${kept}`}`,
    };
  },
};
