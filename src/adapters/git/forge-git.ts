import type { Repositories } from '../../ports/repository.ts';
import type { ForgeGit } from '../forges/create-forge.ts';

/** Answers the local forge's questions from our clone. */
export function forgeGit(repositories: Repositories, signal: AbortSignal): ForgeGit {
  return {
    async tip(url, branch) {
      return (await (await repositories.open(url, signal)).fetch([branch])).get(branch) ?? null;
    },
    async contains(url, branch, commit) {
      const repository = await repositories.open(url, signal);
      const tip = (await repository.fetch([branch])).get(branch);
      if (tip === undefined) return false;
      if (await repository.contains(tip, commit)) return true;
      // After a squash or a rebase, there is a commit on the branch to which a merge would add nothing.
      const touched = new Set((await repository.commits(commit, [tip])).flatMap(({ files }) => files));
      for (const { id, files } of await repository.commits(tip, [commit])) {
        if (!files.some((file) => touched.has(file))) continue;
        const { tree, conflicts } = await repository.merge(id, commit);
        if (conflicts.length === 0 && tree === (await repository.treeOf(id))) return true;
      }
      return false;
    },
  };
}
