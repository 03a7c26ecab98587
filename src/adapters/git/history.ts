import { randomUUID } from 'node:crypto';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { FileChange } from '../../ports/file-change.ts';
import type { Commit, Footer, History, Merge } from '../../ports/repository.ts';
import type { Document } from '../../run/ticket.ts';
import { readBlobs, readChanges } from './diff.ts';
import { nulSeparated, type Git, type GitCall } from './git-cli.ts';
import { Memo } from './memo.ts';

const WRITER_TRAILER = 'Written-by: Lanekeeper';

/** A patch is held in memory, redacted and stored in the database. */
const MAX_PATCH_BYTES = 5e6;

const OUR_IDENTITY = { name: 'Lanekeeper', email: 'lanekeeper@localhost' };

/** Fixed, so that the same tree and parents always give the same scratch commit. */
const SCRATCH_ENV = Object.fromEntries(
  ['AUTHOR', 'COMMITTER'].flatMap((role) => [
    [`GIT_${role}_NAME`, OUR_IDENTITY.name],
    [`GIT_${role}_EMAIL`, OUR_IDENTITY.email],
    [`GIT_${role}_DATE`, '2000-01-01T00:00:00Z'],
  ]),
);

/** Shared by every handle on one clone. */
export class Memos {
  readonly commits = new Memo<Commit[]>();
  readonly changes = new Memo<FileChange[]>();
  readonly files = new Memo<Map<string, string>>();
  readonly text = new Memo<string>();
}

export class GitHistory implements History {
  protected readonly git: Git;
  protected readonly memos: Memos;
  readonly clonePath: string;

  constructor(git: Git, clonePath: string, memos: Memos) {
    this.git = git;
    this.clonePath = clonePath;
    this.memos = memos;
  }

  async commits(head: string, excluding: string[]): Promise<Commit[]> {
    if (excluding.includes(head)) return [];
    const range = [head, ...new Set(excluding.map((id) => `^${id}`))];
    return this.memos.commits.get(range.join(' '), async () => {
      const boundary = randomUUID();
      const format = `--format=${boundary}%H%x00%P%x00%an%x00%s%x00%B`;
      const flags = ['--topo-order', '--reverse', '--no-renames', '--no-show-signature', '--name-only', '-z'];
      const { text } = await this.git(['log', ...flags, format, ...range]);
      return text.split(boundary).slice(1).map(parseCommit);
    });
  }

  async changes(from: string, to: string): Promise<FileChange[]> {
    return from === to ? [] : this.memos.changes.get(`${from} ${to}`, () => readChanges(this.git, from, to));
  }

  async patch(from: string, to: string): Promise<string | null> {
    const limit = { bytes: MAX_PATCH_BYTES, error: new Error('The patch is too large.') };
    try {
      return (await this.git(['diff-tree', '-r', '-M', '--patch', '--binary', from, to], { limit })).text;
    } catch (error) {
      if (error === limit.error) return null;
      throw error;
    }
  }

  async has(id: string): Promise<boolean> {
    // Only a yes is remembered, since a fetch may change a no.
    if (this.memos.text.has(`has ${id}`)) return true;
    const isThere = (await this.git(['cat-file', '-e', id], { accept: [1] })).exitCode === 0;
    if (isThere) this.memos.text.set(`has ${id}`, '');
    return isThere;
  }

  async contains(descendant: string, ancestor: string): Promise<boolean> {
    if (descendant === ancestor) return true;
    return (
      (await this.git(['merge-base', '--is-ancestor', ancestor, descendant], { accept: [1, 128] }))
        .exitCode === 0
    );
  }

  async mergeBase(a: string, b: string): Promise<string | null> {
    return a === b ? a : (await this.#remembered(['merge-base', a, b], [1])) || null;
  }

  treeOf(commit: string): Promise<string> {
    return this.#remembered(['rev-parse', `${commit}^{tree}`]);
  }

  files(commit: string): Promise<Map<string, string>> {
    return this.memos.files.get(commit, async () => {
      return new Map((await this.#entries(commit)).map(({ path, blob }) => [path, blob]));
    });
  }

  async read(commit: string, paths: string[]): Promise<Document[]> {
    const files = await this.files(commit);
    const contents = await readBlobs(
      this.git,
      paths.flatMap((path) => files.get(path) ?? []),
    );
    return paths.flatMap((name) => {
      const text = contents.get(files.get(name) ?? '');
      return text === undefined ? [] : [{ name, text }];
    });
  }

  async commit(tree: string, parents: string[], subject: string, footer?: Footer): Promise<string> {
    const trailers = [WRITER_TRAILER, ...(footer?.trailers ?? [])];
    if (footer?.signOff) {
      const author = await this.git(['var', 'GIT_AUTHOR_IDENT'], { config: (await this.#operator()).config });
      trailers.push(`Signed-off-by: ${author.text.replace(/>[^>]*$/, '>')}`);
    }
    return this.#commitAsOperator(tree, parents, `${subject}\n\n${trailers.join('\n')}\n`);
  }

  scratch(tree: string, parents: string[]): Promise<string> {
    return this.#commitTree(tree, parents, ['--no-gpg-sign'], { input: 'scratch\n', env: SCRATCH_ENV });
  }

  async merge(ours: string, theirs: string): Promise<Merge> {
    const args = ['merge-tree', '--write-tree', '--name-only', '--no-messages', '-z', ours, theirs];
    const [tree = '', ...conflicts] = nulSeparated(await this.#remembered(args, [1]));
    return { tree, conflicts };
  }

  async replay(commit: Commit, onto: string): Promise<string | null> {
    // Giving `onto` the commit's parent makes that parent the base of the merge.
    const ontoTree = await this.treeOf(onto);
    const { tree, conflicts } = await this.merge(await this.scratch(ontoTree, commit.parents), commit.id);
    if (conflicts.length > 0) return null;
    if (tree === ontoTree) return onto;
    const author = await this.#remembered([
      'log',
      '-1',
      '--no-show-signature',
      '--format=%an%n%ae%n%aI',
      commit.id,
    ]);
    const [name = '', email = '', date = ''] = author.split('\n');
    const env = { GIT_AUTHOR_NAME: name, GIT_AUTHOR_EMAIL: email, GIT_AUTHOR_DATE: date };
    return this.#commitAsOperator(tree, [onto], commit.message, env);
  }

  async overlay(base: string, source: string, paths: string[]): Promise<string> {
    const wanted = new Set(paths);
    const entries = (await this.#entries(source)).filter(({ path }) => wanted.delete(path));
    return this.#treeWith(base, [...entries.map(({ line }) => line), ...[...wanted].map(removalOf)]);
  }

  async edit(base: string, files: Map<string, string | null>): Promise<string> {
    const lines: string[] = [];
    for (const [path, input] of files) {
      const blob = input === null ? null : await this.git(['hash-object', '-w', '--stdin'], { input });
      lines.push(blob ? `100644 ${blob.text.trim()}\t${path}` : removalOf(path));
    }
    return this.#treeWith(base, lines);
  }

  async #treeWith(base: string, lines: string[]): Promise<string> {
    const env = { GIT_INDEX_FILE: join(this.clonePath, `overlay-${randomUUID()}`) };
    try {
      await this.git(['read-tree', base], { env });
      if (lines.length > 0)
        await this.git(['update-index', '-z', '--index-info'], { env, input: `${lines.join('\0')}\0` });
      return (await this.git(['write-tree'], { env })).text.trim();
    } finally {
      await rm(env.GIT_INDEX_FILE, { force: true });
    }
  }

  async #entries(commit: string): Promise<{ line: string; blob: string; path: string }[]> {
    return nulSeparated(await this.#remembered(['ls-tree', '-r', '-z', commit])).map((line) => {
      const tab = line.indexOf('\t');
      return { line, blob: line.slice(line.lastIndexOf(' ', tab) + 1, tab), path: line.slice(tab + 1) };
    });
  }

  /** Our own name stands in where git has none configured. */
  async #operator(): Promise<{ config: string[]; signs: boolean }> {
    const settings = await this.#remembered(
      ['config', '--get-regexp', '^(user\\.(name|email)|commit\\.gpgsign)$'],
      [1],
    );
    const config = Object.entries(OUR_IDENTITY)
      .filter(([key]) => !settings.includes(`user.${key} `))
      .map(([key, value]) => `user.${key}=${value}`);
    // commit-tree does not read commit.gpgSign itself.
    const signs =
      settings.includes('commit.gpgsign') &&
      (await this.#remembered(['config', '--bool', 'commit.gpgsign'])) === 'true';
    return { config, signs };
  }

  async #commitAsOperator(
    tree: string,
    parents: string[],
    message: string,
    env: Record<string, string> = {},
  ): Promise<string> {
    const { config, signs } = await this.#operator();
    return this.#commitTree(tree, parents, signs ? ['--gpg-sign'] : [], { input: message, config, env });
  }

  async #commitTree(tree: string, parents: string[], flags: string[], call: GitCall): Promise<string> {
    const args = ['commit-tree', ...flags, ...parents.flatMap((parent) => ['-p', parent]), tree];
    const id = (await this.git(args, call)).text.trim();
    this.memos.text.set(`rev-parse ${id}^{tree}`, tree);
    this.memos.text.set(`has ${id}`, '');
    return id;
  }

  #remembered(args: string[], accept: number[] = []): Promise<string> {
    return this.memos.text.get(args.join(' '), async () => (await this.git(args, { accept })).text.trimEnd());
  }
}

function removalOf(path: string): string {
  return `0 ${'0'.repeat(40)}\t${path}`;
}

function parseCommit(entry: string): Commit {
  const [id = '', parents = '', author = '', subject = '', message = '', ...files] = entry.split('\0');
  return {
    id,
    parents: parents.split(' ').filter(Boolean),
    author,
    subject,
    message,
    byWriter: message.split('\n').includes(WRITER_TRAILER),
    files: files.map((file, index) => (index === 0 ? file.replace(/^\n/, '') : file)).filter(Boolean),
  };
}
