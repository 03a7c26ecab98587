import { finalJson } from '../agents/answer.ts';
import { subjectFor } from '../branches/commit-owner.ts';
import { filesAt, hasKnowledge } from '../knowledge/files.ts';
import { repositoryIn, workIn, type Step } from './support/context.ts';
import { diffOfWork, worktreeOf } from './support/subject.ts';

/** Commits what the run learned on the ticket's branch, where it meets the same guards and reviews as the code. */
export const writeBack: Step = {
  async run(context) {
    const { run, store } = context;
    const work = workIn(run);
    const repository = await repositoryIn(context);
    const base = await filesAt(repository, work.baseTip);
    const scope = hasKnowledge(base) ? await diffOfWork(context, repository, work) : null;
    if (!scope || scope.changes.length === 0) return { kind: 'passed' };

    const { writeBackEdits } = await import('../knowledge/run-write-back.ts');
    const edits = await writeBackEdits(base, await filesAt(repository, work.head), {
      run,
      answer: finalJson((await store.artefact(run.id, 'writer-answer.json')) ?? ''),
      changed: scope.changes.map(({ path }) => path),
    });
    if (edits.size === 0) return { kind: 'passed' };

    const tree = await repository.edit(work.head, edits);
    const head = await repository.commit(
      tree,
      [work.head],
      subjectFor('Write back what was learned', run.key),
    );
    await repository.setTip(work.branch, head);
    await worktreeOf(repository, run).checkout(head);
    return { kind: 'passed', changes: { work: { ...work, head } } };
  },
};
