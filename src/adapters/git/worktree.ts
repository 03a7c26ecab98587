import { existsSync } from 'node:fs';
import { copyFile, mkdir, readFile, realpath, rm, writeFile } from 'node:fs/promises';
import { dirname, join, sep } from 'node:path';
import * as z from 'zod';
import { ServiceError } from '../../basics/errors.ts';
import { parseJson } from '../../basics/json.ts';
import { writeWhole } from '../../basics/write-whole.ts';
import type { Repository, TestReports, Worktree } from '../../ports/repository.ts';
import { layOutGitDir } from './clone.ts';
import { nulSeparated, type Git } from './git-cli.ts';
import { restoreInstall, saveInstall, wasEditedSince } from './installed-files.ts';
import { testReports } from './test-reports.ts';

/** What running Python or Node leaves behind, whether or not the repository ignores it. */
const USUAL_LITTER = [
  '__pycache__/',
  '*.pyc',
  '.pytest_cache/',
  '.mypy_cache/',
  '.ruff_cache/',
  '*.egg-info/',
  '.venv/',
  '.coverage',
  'node_modules',
  '.DS_Store',
];

const Notes = z.object({
  clone: z.string(),
  /** Null while a checkout is under way. */
  commit: z.string().nullable().default(null),
  pristine: z.boolean().default(false),
  built: z.boolean().default(false),
  setupId: z.string().nullable().default(null),
  /** What set-up installed, which a checkout leaves in place. */
  installed: z.array(z.string()).default([]),
  /** When a lane command last ended. What is installed and newer than this was written by an agent. */
  tidiedAt: z.number().default(0),
  /** What lane commands have been seen to write, which a snapshot leaves out. */
  litter: z.array(z.string()).default([]),
});
type Notes = z.infer<typeof Notes>;

/**
 * A working tree of our clone. The daemon reaches it through the clone and an index of its own. The `.git`
 * inside it is a throwaway that borrows the clone's objects and has no remote: agents can use git there,
 * and no hook, setting, commit or lock that they leave in it is ever read.
 */
export class GitWorktree implements Worktree {
  readonly path: string;
  readonly readable: string[];
  readonly reports: TestReports;
  readonly #git: Git;
  readonly #repository: Pick<Repository, 'clonePath' | 'treeOf' | 'has'>;
  readonly #branch: string;
  readonly #private: string;
  readonly #index: string;
  readonly #installsDir: string;

  constructor(
    git: Git,
    repository: Pick<Repository, 'clonePath' | 'treeOf' | 'has'>,
    place: { parent: string; name: string; branch: string },
  ) {
    this.path = join(place.parent, place.name);
    this.readable = [join(repository.clonePath, 'objects')];
    this.#git = git;
    this.#repository = repository;
    this.#branch = place.branch;
    this.#private = join(dirname(place.parent), 'indexes', place.name);
    this.#index = join(this.#private, 'index');
    this.#installsDir = join(dirname(place.parent), 'installs');
    this.reports = testReports(this.path, join(this.#private, 'reports'), async (pathspec) =>
      nulSeparated(await this.#inTree(['ls-files', '-z', '--others', '--', pathspec])),
    );
  }

  async checkout(commit: string, keeping: string[] = []): Promise<void> {
    const found = await this.#notes();
    if (found.commit === commit && found.pristine && existsSync(this.#index)) return;
    // Tests must not pass by an edit to a dependency, which no commit would hold.
    const edits = await Promise.all(
      (found.pristine ? [] : found.installed).map((path) =>
        wasEditedSince(join(this.path, path), found.tidiedAt),
      ),
    );
    const notes = edits.includes(true) ? { ...found, setupId: null, installed: [] } : found;
    await mkdir(this.path, { recursive: true });
    await this.#note({ ...notes, commit: null, pristine: false });
    await this.#inTree(['read-tree', '-u', '--reset', commit]);
    await this.#inTree([
      'clean',
      '-ffdxq',
      ...notes.installed.map((path) => `--exclude=${patternFor(path)}`),
      ...(found.pristine ? keeping : []).map((name) => `--exclude=${name}/`),
    ]);
    await this.#layOutAgentsGit(commit, notes);
    await this.#note({ ...notes, commit, pristine: true, built: false });
  }

  async lend(): Promise<void> {
    await this.#note({ ...(await this.#notes()), pristine: false });
  }

  snapshot(): Promise<string> {
    return this.#withIndex(async () => {
      await this.#call(['add', '--all']);
      return (await this.#call(['write-tree'])).trim();
    });
  }

  async unsaved(): Promise<{ since: string; tree: string } | null> {
    const { commit } = await this.#notes();
    if (commit === null || !(await this.#repository.has(commit))) return null;
    const tree = await this.snapshot();
    if (tree === (await this.#repository.treeOf(commit))) return null;
    await this.lend();
    return { since: commit, tree };
  }

  async keepLeftovers(setupId: string): Promise<void> {
    const present = nulSeparated(await this.#inTree(['ls-files', '-z', '--others', '--directory']));
    // Python trusts a cached file whose source has the same size and second, which two checkouts can share.
    const installed = present.filter((path) => !path.endsWith('__pycache__/'));
    await this.#note({ ...(await this.#notes()), setupId, installed });
  }

  async shareInstall(): Promise<void> {
    const { setupId, installed } = await this.#notes();
    if (setupId !== null) await saveInstall(this.#installsDir, setupId, this.path, installed);
  }

  async borrowInstall(setupId: string): Promise<boolean> {
    if (!(await restoreInstall(this.#installsDir, setupId, this.path))) return false;
    await this.tidy();
    return true;
  }

  async tidy(): Promise<void> {
    const notes = await this.#notes();
    const entries = nulSeparated(
      await this.#inTree(['ls-files', '-z', '-t', '--others', '--modified', '--exclude-standard']),
    );
    const left = entries.filter((entry) => entry.startsWith('? ')).map((entry) => entry.slice(2));
    if (left.length < entries.length && notes.commit !== null)
      await this.#inTree(['read-tree', '-u', '--reset', notes.commit]);
    await this.#note({
      ...notes,
      pristine: true,
      tidiedAt: Date.now() + 1,
      litter: [...notes.litter, ...left],
    });
  }

  async litter(): Promise<string[]> {
    return (await this.#notes()).litter;
  }

  async readiness(): Promise<{ setupId: string | null; built: boolean }> {
    const { setupId, built } = await this.#notes();
    return { setupId, built };
  }

  async markBuilt(): Promise<void> {
    await this.#note({ ...(await this.#notes()), built: true });
  }

  async take(path: string): Promise<string | null> {
    const file = join(this.path, path);
    // The command that wrote it ran the writer's code, so it may be a link to something of ours.
    if (!existsSync(file) || !(await realpath(file)).startsWith((await realpath(this.path)) + sep))
      return null;
    const text = await readFile(file, 'utf8');
    await rm(file);
    return text;
  }

  async remove(): Promise<void> {
    await rm(this.#private, { recursive: true, force: true });
    await rm(this.path, { recursive: true, force: true });
  }

  /** A worktree that is half there, or belongs to another clone, is started again. */
  async #notes(): Promise<Notes> {
    const clone = this.#repository.clonePath.split(sep).at(-1);
    const stored = existsSync(this.path) ? await this.#storedNotes() : null;
    // With no commit noted, the next checkout puts every file right. A command may be running there until then.
    if (stored === 'damaged') return Notes.parse({ clone });
    if (stored && stored.clone === clone) return stored;
    await this.remove();
    return Notes.parse({ clone });
  }

  /** A power cut can leave the file empty. */
  async #storedNotes(): Promise<Notes | 'damaged' | null> {
    const file = join(this.#private, 'notes.json');
    return existsSync(file) ? (parseJson(Notes, await readFile(file, 'utf8')) ?? 'damaged') : null;
  }

  async #note(notes: Notes): Promise<void> {
    await writeWhole(join(this.#private, 'exclude'), excludesOf(notes));
    await writeWhole(join(this.#private, 'notes.json'), JSON.stringify(notes));
  }

  #inTree(args: string[]): Promise<string> {
    return this.#withIndex(() => this.#call(args));
  }

  /** The index holds nothing that the noted commit and the files do not, so one that git fails on is made again. */
  async #withIndex<T>(work: () => Promise<T>): Promise<T> {
    if (!existsSync(this.#index)) await this.#remakeIndex();
    try {
      return await work();
    } catch (error) {
      if (!(error instanceof ServiceError) || error.kind !== 'permanent') throw error;
      await this.#remakeIndex();
      return work();
    }
  }

  async #remakeIndex(): Promise<void> {
    await rm(this.#index, { force: true });
    const notes = await this.#storedNotes();
    const commit = notes === 'damaged' ? null : notes?.commit;
    if (commit) await this.#call(['read-tree', commit]);
  }

  async #call(args: string[]): Promise<string> {
    // The run's lease makes this index ours alone, so a lock on it was left by a call that was killed.
    await rm(`${this.#index}.lock`, { force: true });
    const { text } = await this.#git(args, {
      cwd: this.path,
      env: { GIT_WORK_TREE: this.path, GIT_INDEX_FILE: this.#index },
      config: ['core.bare=false', `core.excludesFile=${join(this.#private, 'exclude')}`],
    });
    return text;
  }

  async #layOutAgentsGit(commit: string, notes: Notes): Promise<void> {
    const dir = join(this.path, '.git');
    const ref = join(dir, 'refs', 'heads', this.#branch);
    await rm(dir, { recursive: true, force: true });
    await layOutGitDir(dir, this.#branch);
    await mkdir(dirname(ref), { recursive: true });
    await Promise.all([
      writeFile(ref, `${commit}\n`),
      writeFile(join(dir, 'config'), '[core]\n\trepositoryformatversion = 0\n\tbare = false\n'),
      writeFile(join(dir, 'objects', 'info', 'alternates'), `${this.readable.join('\n')}\n`),
      writeFile(join(dir, 'info', 'exclude'), excludesOf(notes)),
      copyFile(this.#index, join(dir, 'index')),
    ]);
  }
}

function excludesOf({ litter }: Notes): string {
  return `${[...USUAL_LITTER, ...litter.map(patternFor)].join('\n')}\n`;
}

/** An ignore pattern that matches this one path. */
function patternFor(path: string): string {
  return `/${path.replace(/[\\*?[ ]/g, '\\$&').replaceAll('\n', '?')}`;
}
