import { existsSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { ServiceError } from '../../../basics/errors.ts';
import { nulSeparated, type Git } from '../git-cli.ts';
import { filterSettings } from '../large-files.ts';
import { readNotes } from './notes.ts';

/** The files must be the commit's, whatever the operator likes in checkouts of their own. */
const AS_COMMITTED = [
  'core.bare=false',
  'core.autocrlf=false',
  'core.safecrlf=false',
  'core.sparseCheckout=false',
  'core.ignoreStat=false',
  'core.fileMode=true',
  'core.symlinks=true',
  'core.attributesFile=/dev/null',
];

/** Our git in one worktree: through the clone, and with an index in the `own` folder. */
export class TreeGit {
  readonly index: string;
  readonly #git: Git;
  readonly #path: string;
  readonly #own: string;
  readonly #config: string[];

  constructor(git: Git, { path, own, hasLfs }: { path: string; own: string; hasLfs: boolean }) {
    this.index = join(own, 'index');
    this.#git = git;
    this.#path = path;
    this.#own = own;
    this.#config = [...AS_COMMITTED, ...filterSettings(hasLfs), `core.excludesFile=${join(own, 'exclude')}`];
  }

  run(args: string[], input?: string): Promise<string> {
    return this.#withIndex(() => this.#call(args, { input }));
  }

  async list(args: string[]): Promise<string[]> {
    return nulSeparated(await this.run(['ls-files', '-z', ...args]));
  }

  /** Puts the files in the index, and gives their tree. */
  add(which: '--all' | '--update'): Promise<string> {
    return this.#withIndex(async () => {
      await this.#call(['add', which]);
      return (await this.#call(['write-tree'])).trim();
    });
  }

  /** Writes the index for a `.git` in that folder of the worktree, which has that commit checked out. */
  async writeIndexFor(folder: string, commit: string): Promise<void> {
    const place = { path: join(this.#path, folder), index: join(this.#path, folder, '.git', 'index') };
    await this.#call(['read-tree', '--reset', commit], place);
    await this.#call(['update-index', '-q', '--ignore-submodules', '--refresh'], place);
  }

  /** After this, a checkout writes every file again. */
  forgetFiles(): Promise<void> {
    return rm(this.index, { force: true });
  }

  /** The index holds nothing that the noted commit and the files do not, so one that git fails on is made again. */
  async #withIndex<T>(work: () => Promise<T>): Promise<T> {
    if (!existsSync(this.index)) await this.#remakeIndex();
    try {
      return await work();
    } catch (error) {
      if (!(error instanceof ServiceError) || error.kind !== 'permanent') throw error;
      await this.#remakeIndex();
      return work();
    }
  }

  async #remakeIndex(): Promise<void> {
    await this.forgetFiles();
    const notes = await readNotes(this.#own);
    if (notes !== 'damaged' && notes?.commit) await this.#call(['read-tree', notes.filled ?? notes.commit]);
  }

  async #call(
    args: string[],
    { input, path = this.#path, index = this.index }: { input?: string; path?: string; index?: string } = {},
  ): Promise<string> {
    // The run's lease makes this index ours alone, so a lock on it was left by a call that was killed.
    await rm(`${index}.lock`, { force: true });
    const env = { GIT_WORK_TREE: path, GIT_INDEX_FILE: index, GIT_LFS_SKIP_SMUDGE: '0' };
    return (await this.#git(args, { cwd: path, env, input, config: this.#config })).text;
  }
}
