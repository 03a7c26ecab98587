import { ServiceError } from '../../src/basics/errors.ts';
import type { Files } from './git-objects.ts';
import type { World } from './world.ts';

export class UnknownCommit extends Error {}

/** The daemon's clone and worktrees. It knows only the commits that it made or fetched. */
export class Clone {
  readonly worktrees = new Map<string, { commit: string; files: Files }>();
  readonly #world: World;
  readonly #known = new Set<string>();
  readonly #tips = new Map<string, string>();
  readonly #fetched = new Map<string, string>();

  constructor(world: World) {
    this.#world = world;
  }

  /** The calls that cross the network. */
  remote() {
    const { git, forge, oracle } = this.#world;
    const update = (branch: string, commit: string | null, expected: string | null) => {
      if ((forge.branches.get(branch) ?? null) !== expected) return 'overtaken';
      if (commit !== null) {
        oracle.releases.pushed(branch, commit);
        oracle.publishing.pushed(branch, commit);
      }
      forge.setBranch(branch, commit, 'Lanekeeper');
      setOrDelete(this.#fetched, branch, commit);
      return 'pushed';
    };
    return {
      fetch: (branches: string[]) => {
        for (const branch of branches) setOrDelete(this.#fetched, branch, forge.branches.get(branch) ?? null);
        const tips = only(this.#fetched, branches);
        for (const tip of tips.values()) for (const id of git.node(tip).ancestors) this.#known.add(id);
        return tips;
      },
      peek: (branches: string[]) => only(forge.branches, branches),
      push: (commit: string, branch: string, expected: string | null) => {
        if (expected !== null && !git.contains(this.#need(commit), expected))
          throw new ServiceError('git', 'permanent', `Pushing would drop commits from ${branch}.`);
        return update(branch, commit, expected);
      },
      deleteRemote: (branch: string, expected: string) => void update(branch, null, expected),
    };
  }

  local() {
    const { git } = this.#world;
    const need = (id: string) => this.#need(id);
    const made = (id: string) => (this.#known.add(id), id);
    const filesOf = (id: string) => git.files(need(id));
    return {
      commits: (head, excluding) => git.range(need(head), excluding.map(need)),
      changes: (from, to) => git.changes(need(from), need(to)),
      patch: (from, to) =>
        git
          .changes(need(from), need(to))
          .map(({ patch }) => patch)
          .join(''),
      // Trees are not tracked, and outlive the clone here.
      has: (id) => this.#known.has(id) || !git.node(id),
      contains: (a, b) => a === b || (this.#known.has(a) && git.contains(a, b)),
      mergeBase: (a, b) => git.mergeBase(need(a), need(b)),
      treeOf: (commit) => git.node(need(commit)).tree,
      paths: (id) => Object.keys(filesOf(id)),
      files: (id) => new Map(Object.entries(filesOf(id)).map(([path, text]) => [path, git.idOf(text)])),
      read: (id, paths) =>
        paths.filter((name) => name in filesOf(id)).map((name) => ({ name, text: filesOf(id)[name] })),
      commit: (tree, parents, subject) => made(git.commit(tree, parents.map(need), subject, 'Lanekeeper')),
      scratch: (tree, parents) => made(git.commit(tree, parents.map(need), 'scratch', '', { dated: false })),
      merge: (ours, theirs) => git.merge(need(ours), need(theirs)),
      replay: ({ id, parents, subject, author }, onto) => {
        const { tree, conflicts } = git.merge(need(onto), need(id), filesOf(parents[0]));
        if (conflicts.length > 0) return null;
        return tree === git.node(onto).tree ? onto : made(git.commit(tree, [onto], subject, author));
      },
      overlay: (base, source, paths) =>
        git.tree(
          Object.fromEntries([
            ...Object.entries(filesOf(base)).filter(([path]) => !paths.includes(path)),
            ...Object.entries(filesOf(source)).filter(([path]) => paths.includes(path)),
          ]),
        ),
      fetched: (branches) => only(this.#fetched, branches),
      tip: (branch) => this.#tips.get(branch) ?? null,
      setTip: (branch, commit) => setOrDelete(this.#tips, branch, commit && need(commit)),
    };
  }

  /** No lane here has a set-up or a build, and no command leaves a file. */
  worktree(path: string) {
    const { git } = this.#world;
    const snapshot = () => git.tree(this.worktrees.get(path).files);
    return {
      checkout: (commit) => void this.worktrees.set(path, { commit, files: git.files(this.#need(commit)) }),
      snapshot,
      unsaved: () => {
        const since = this.worktrees.get(path)?.commit;
        return since === undefined || snapshot() === git.node(since).tree
          ? null
          : { since, tree: snapshot() };
      },
      remove: () => void this.worktrees.delete(path),
      lend: () => undefined,
      tidy: () => null,
      state: () => ({ install: null, built: false, gaps: [], editedSubmodules: [] }),
      litter: () => [],
      take: () => null,
    };
  }

  #need(id: string): string {
    if (this.#world.git.node(id) && !this.#known.has(id))
      throw new UnknownCommit(`The clone has no commit ${id.slice(0, 8)}.`);
    return id;
  }
}

function only(tips: Map<string, string>, branches: string[]): Map<string, string> {
  return new Map([...tips].filter(([branch]) => branches.includes(branch)));
}

function setOrDelete(tips: Map<string, string>, branch: string, commit: string | null): void {
  if (commit === null) tips.delete(branch);
  else tips.set(branch, commit);
}
