import type { FileChange } from '../ports/file-change.ts';
import type { Commit, History, Merge } from '../ports/repository.ts';

/** Whether git, given the commit's two parents, makes that very tree with no conflict. Any other merge is an edit. */
export async function isCleanMerge(history: History, commit: Commit): Promise<boolean> {
  const merge = await mergeAgain(history, commit);
  return merge?.conflicts.length === 0 && merge.tree === (await history.treeOf(commit.id));
}

/** What its author did beyond git's own merge, or, where git has none, all that it brings in. */
export async function editsInMerge(history: History, commit: Commit): Promise<FileChange[]> {
  const merge = await mergeAgain(history, commit);
  const before = merge ? await history.scratch(merge.tree, commit.parents) : commit.parents[0];
  return history.changes(before ?? commit.id, commit.id);
}

async function mergeAgain(history: History, { parents }: Commit): Promise<Merge | null> {
  const [ours, theirs, ...more] = parents;
  if (!ours || !theirs || more.length > 0 || (await history.mergeBase(ours, theirs)) === null) return null;
  return history.merge(ours, theirs);
}
