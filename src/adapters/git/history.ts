import { randomUUID } from 'node:crypto';
import type { FileChange } from '../../ports/file-change.ts';
import type { Commit, Footer, History, Merge } from '../../ports/repository.ts';
import type { Document } from '../../run/ticket.ts';
import { readBlobs, readChanges } from './diff.ts';
import { nulSeparated, type Git, type GitCall } from './git-cli.ts';
import { Listings, type Listing } from './listings.ts';
import { Memo } from './memo.ts';
import { OUR_IDENTITY, type Operator } from './operator.ts';
import { EXECUTABLE, PLAIN_FILE, removalOf, treeWith } from './trees.ts';

const WRITER_TRAILER = 'Written-by: Lanekeeper';

/** A patch is held in memory, redacted and stored in the database. */
const MAX_PATCH_BYTES = 5e6;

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
  readonly listings = new Listings();
  readonly operators = new Memo<Operator>();
  readonly text = new Memo<string>();
  /** Until the next fetch. */
  readonly refs = new Memo<string>();
}

export class GitHistory implements History {
  protected readonly git: Git;
  protected readonly memos: Memos;
  protected readonly operator: () => Promise<Operator>;
  readonly clonePath: string;

  constructor(git: Git, clonePath: string, memos: Memos, operator: () => Promise<Operator>) {
    this.operator = operator;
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

  async files(commit: string): Promise<Map<string, string>> {
    return (await this.listing(commit)).files;
  }

  async paths(commit: string): Promise<string[]> {
    return (await this.listing(commit)).paths;
  }

  async listing(commit: string): Promise<Listing> {
    return this.memos.listings.of(this.git, await this.treeOf(commit));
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
      const author = await this.git(['var', 'GIT_AUTHOR_IDENT'], { config: (await this.operator()).config });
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
    const { files, modes } = await this.listing(source);
    const entries = [...new Set(paths)].map((path) =>
      files.has(path) ? `${modes.get(path) ?? PLAIN_FILE} ${files.get(path)}\t${path}` : removalOf(path),
    );
    return treeWith(this.git, this.clonePath, base, entries);
  }

  async edit(base: string, files: Map<string, string | null>): Promise<string> {
    const { modes } = await this.listing(base);
    const entries: string[] = [];
    for (const [path, input] of files) {
      const blob = input === null ? null : await this.git(['hash-object', '-w', '--stdin'], { input });
      const mode = modes.get(path) === EXECUTABLE ? EXECUTABLE : PLAIN_FILE;
      entries.push(blob ? `${mode} ${blob.text.trim()}\t${path}` : removalOf(path));
    }
    return treeWith(this.git, this.clonePath, base, entries);
  }

  async #commitAsOperator(
    tree: string,
    parents: string[],
    message: string,
    env: Record<string, string> = {},
  ): Promise<string> {
    const { config, signs, cwd } = await this.operator();
    return this.#commitTree(tree, parents, signs ? ['--gpg-sign'] : [], { input: message, config, env, cwd });
  }

  async #commitTree(tree: string, parents: string[], flags: string[], call: GitCall): Promise<string> {
    const args = ['commit-tree', ...flags, ...parents.flatMap((parent) => ['-p', parent]), tree];
    const id = (await this.git(args, call)).text.trim();
    this.memos.text.set(`rev-parse ${id}^{tree}`, tree);
    this.memos.text.set(`rev-parse ${tree}^{tree}`, tree);
    this.memos.text.set(`has ${id}`, '');
    return id;
  }

  #remembered(args: string[], accept: number[] = []): Promise<string> {
    return this.memos.text.get(args.join(' '), async () => (await this.git(args, { accept })).text.trimEnd());
  }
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
