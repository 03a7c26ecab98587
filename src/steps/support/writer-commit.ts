import { mergeInto } from '../../branches/branches.ts';
import { commitFor } from '../../branches/commit-message.ts';
import { secretsIn } from '../../gates/guards/secret-scan.ts';
import type { Repository } from '../../ports/repository.ts';
import type { Work } from '../../run/parts/build.ts';
import { toolsIn, type Context } from './context.ts';

/** Commits what the writer left, and gives the new head. */
export async function commitWritersTree(
  context: Context,
  repository: Repository,
  {
    work,
    tree,
    conflicts,
    summary = context.ticket.summary,
  }: { work: Work; tree: string; conflicts: string[]; summary?: string | undefined },
): Promise<string> {
  let parent = work.head;
  if (work.merging !== null && conflicts.length > 0) {
    // The merge holds the resolutions alone, so that anything else the writer did is an ordinary commit.
    const merged = await repository.merge(parent, work.merging);
    const resolved = await repository.overlay(merged.tree, await repository.scratch(tree, []), conflicts);
    parent = await commitFor(context, repository, {
      tree: resolved,
      parents: [parent, work.merging],
      summary: 'Merge, resolving conflicts',
    });
  }
  parent = await belowAnySecret(context, repository, work, parent);
  return tree === (await repository.treeOf(parent))
    ? parent
    : commitFor(context, repository, { tree, parents: [parent], summary });
}

/** Taking a secret out in a later commit would still push it, so our own unpushed commits are dropped for one new one. */
async function belowAnySecret(
  context: Context,
  repository: Repository,
  work: Work,
  head: string,
): Promise<string> {
  const onBranches = [work.baseTip, work.laneTip ?? work.baseTip, work.merging ?? work.baseTip];
  if (onBranches.includes(head)) return head;
  const unpushed = await repository.commits(head, [
    ...onBranches,
    ...(await repository.fetched([work.branch])).values(),
  ]);
  if (
    !unpushed.every(({ byWriter }) => byWriter) ||
    (await secretsIn(toolsIn(context), { repository, ticket: context.run }, unpushed)).length === 0
  )
    return head;

  const [first = head, ...others] = new Set(
    unpushed.flatMap(({ parents }) => parents).filter((id) => !unpushed.some((commit) => commit.id === id)),
  );
  let floor = first;
  for (const commit of others) {
    const merged = await mergeInto(context, repository, floor, { commit, name: commit.slice(0, 8) });
    const summary = `Merge ${commit.slice(0, 8)}`;
    floor =
      'commit' in merged
        ? merged.commit
        : await commitFor(context, repository, {
            tree: await repository.treeOf(commit),
            parents: [floor, commit],
            summary,
          });
  }
  return floor;
}
