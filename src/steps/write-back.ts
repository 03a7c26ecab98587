import { finalJson } from '../basics/json-in-text.ts';
import { commitFor } from '../branches/commit-message.ts';
import { repositoryIn, workIn, worktreeOf } from '../branches/context.ts';
import { diffOfWork } from '../branches/own-diff.ts';
import { filesAt, hasKnowledge } from '../knowledge/files.ts';
import { LESSONS } from '../knowledge/writers-lessons.ts';
import type { Step } from './support/context.ts';

/** Commits what the run learned on the ticket's branch, where it meets the same guards and reviews as the code. */
export const writeBack: Step<'build'> = {
  async run(context) {
    const { run, journal } = context;
    const work = workIn(run);
    const repository = await repositoryIn(context);
    const base = await filesAt(repository, work.baseTip);
    const diff = hasKnowledge(base) ? await diffOfWork(context, repository, work) : null;
    if (!diff || diff.changes.length === 0) return { kind: 'passed' };

    const { writeBackEdits } = await import('../knowledge/run-write-back.ts');
    const edits = await writeBackEdits(base, await filesAt(repository, work.head), {
      run,
      answer: finalJson((await journal.artefact(LESSONS)) ?? ''),
      changed: diff.changes.map(({ path }) => path),
      retrospective: (await context.flow.retrospective?.(context)) ?? null,
    });
    if (edits.size === 0) return { kind: 'passed' };

    const tree = await repository.edit(work.head, edits);
    const head = await commitFor(context, repository, {
      tree,
      parents: [work.head],
      summary: 'Write back what was learned',
    });
    await repository.setTip(work.branch, head);
    await worktreeOf(repository, run).checkout(head);
    return { kind: 'passed', changes: { build: { work: { ...work, head } } } };
  },
};
