import { commitFor } from '../branches/commit-message.ts';
import { laneIn, repositoryIn, workIn } from '../branches/context.ts';
import { diffOfWork } from '../branches/own-diff.ts';
import { editsOn } from '../gates/commands/command-edits.ts';
import { workspaceIn, writersFiles } from './support/change.ts';
import { toolsIn, type Step } from './support/context.ts';

/** Commits what the lane's formatter makes of the writer's files, or the edits for which the checks sent the work here. */
export const format: Step<'build'> = {
  async run(context) {
    const { run } = context;
    const work = workIn(run);
    const repository = await repositoryIn(context);
    const workspace = workspaceIn(repository, run);
    const diff =
      laneIn(context).commands.format === undefined ? null : await diffOfWork(context, repository, work);
    // A failure here is the checks' to report.
    if (diff) await toolsIn(context).commands.run(workspace, work.head, ['format'], writersFiles(diff));

    const edits = await editsOn(toolsIn(context).artefact, await repository.treeOf(work.head));
    if (!edits || !(await repository.has(edits.tree))) return { kind: 'passed' };
    const summary = edits.by === 'format' ? 'Format the change' : `Apply the ${edits.by} command's edits`;
    const head = await commitFor(context, repository, { tree: edits.tree, parents: [work.head], summary });
    await repository.setTip(work.branch, head);
    await workspace.worktree.checkout(head);
    return {
      kind: 'passed',
      trail: `Committed what the ${edits.by} command edited.`,
      changes: { build: { work: { ...work, head } } },
    };
  },
};
