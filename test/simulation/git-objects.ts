import type { FileChange } from '../../src/ports/file-change.ts';
import type { Commit, Merge } from '../../src/ports/repository.ts';

export type Files = Record<string, string>;

interface Node extends Commit {
  tree: string;
  /** Itself included. */
  ancestors: Set<string>;
}

export const linesOf = (text = ''): string[] => text.split('\n').filter(Boolean);

export const addedLinesOf = (diff: string): Set<string> =>
  new Set(linesOf(diff).flatMap((line) => (line.startsWith('+') ? line.slice(1) : [])));

/** Every tree and commit that anyone has made. Ids are in order of making. */
export class GitObjects {
  readonly #ids = new Map<string, string>();
  readonly #trees = new Map<string, Files>();
  readonly #commits = new Map<string, Node>();

  idOf(content: string): string {
    const id = this.#ids.get(content) ?? (this.#ids.size + 1).toString(16).padStart(8, '0').padEnd(40, 'a');
    this.#ids.set(content, id);
    return id;
  }

  tree(files: Files): string {
    const entries = Object.entries(files).toSorted(([a], [b]) => (a < b ? -1 : 1));
    const id = this.idOf(JSON.stringify(entries));
    this.#trees.set(id, Object.fromEntries(entries));
    return id;
  }

  /** As in git, only a commit with a fixed date has the same id when it is made again. */
  commit(tree: string, parents: string[], subject: string, author: string, { dated = true } = {}): string {
    const id = this.idOf([tree, ...parents, subject, dated && this.#ids.size].join(' '));
    this.#commits.set(id, {
      id,
      tree,
      parents,
      author,
      subject,
      message: subject,
      byWriter: author === 'Lanekeeper',
      files: parents.length === 1 ? this.#differing(parents[0], tree) : [],
      ancestors: new Set([id, ...parents.flatMap((parent) => [...this.node(parent).ancestors])]),
    });
    return id;
  }

  node(id: string): Node {
    return this.#commits.get(id);
  }

  files(treeOrCommit: string): Files {
    return this.#trees.get(this.#commits.get(treeOrCommit)?.tree ?? treeOrCommit);
  }

  contains(descendant: string, ancestor: string): boolean {
    return this.node(descendant).ancestors.has(ancestor);
  }

  range(head: string, excluding: string[]): Commit[] {
    return [...this.node(head).ancestors]
      .filter((id) => !excluding.some((other) => this.contains(other, id)))
      .toSorted()
      .map((id) => this.node(id));
  }

  mergeBase(a: string, b: string): string | null {
    return this.mergeBases(a, b)[0] ?? null;
  }

  /** Three-way, a whole file at a time. */
  merge(ours: string, theirs: string, base = this.#commonFiles(ours, theirs)): Merge {
    const [left, right] = [this.files(ours), this.files(theirs)];
    const merged: Files = {};
    const conflicts: string[] = [];
    for (const path of Object.keys({ ...left, ...right })) {
      const [was, mine, other] = [base[path], left[path], right[path]];
      const isClean = mine === other || was === mine || was === other;
      if (!isClean) conflicts.push(path);
      const marked = `<<<<<<< ${ours}\n${mine ?? ''}=======\n${other ?? ''}>>>>>>> ${theirs}\n`;
      const text = isClean ? (was === mine ? other : mine) : marked;
      if (text !== undefined) merged[path] = text;
    }
    return { tree: this.tree(merged), conflicts };
  }

  changes(from: string, to: string): FileChange[] {
    return this.#differing(from, to).map((path) => {
      const [before, after] = [this.files(from)[path], this.files(to)[path]];
      const [added, removed] = [linesOnlyIn(after, before), linesOnlyIn(before, after)];
      const hunk = [...removed.map(({ text }) => `-${text}`), ...added.map(({ text }) => `+${text}`)];
      const header = `diff --git a/${path} b/${path}\n--- a/${path}\n+++ b/${path}`;
      return {
        path,
        oldPath: path,
        status: before === undefined ? 'added' : after === undefined ? 'deleted' : 'modified',
        kind: 'text',
        before: before ?? null,
        after: after ?? null,
        added,
        removed,
        patch: `${header}\n@@ -1,${removed.length} +1,${added.length} @@\n${hunk.join('\n')}\n`,
      };
    });
  }

  /** Newest first. */
  mergeBases(a: string, b: string): string[] {
    const common = [...this.node(a).ancestors].filter((id) => this.contains(b, id));
    const bases: string[] = [];
    for (const id of common.toSorted().reverse()) {
      if (!bases.some((base) => this.contains(base, id))) bases.push(id);
    }
    return bases;
  }

  /** After criss-cross merges, git merges the two bases first. */
  #commonFiles(a: string, b: string): Files {
    const [first, second] = this.mergeBases(a, b);
    if (first === undefined) return {};
    return this.files(second === undefined ? first : this.merge(first, second).tree);
  }

  #differing(from: string, to: string): string[] {
    const [before, after] = [this.files(from), this.files(to)];
    return Object.keys({ ...before, ...after })
      .filter((path) => before[path] !== after[path])
      .toSorted();
  }
}

function linesOnlyIn(text: string | undefined, other: string | undefined) {
  const others = linesOf(other);
  return linesOf(text)
    .map((line, index) => ({ number: index + 1, text: line }))
    .filter((line) => !others.includes(line.text));
}
