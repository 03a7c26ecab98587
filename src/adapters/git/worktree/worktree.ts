import { existsSync } from 'node:fs';
import { copyFile, mkdir, readFile, realpath, rm } from 'node:fs/promises';
import { basename, dirname, join, sep } from 'node:path';
import type { Gap, TestReports, Worktree } from '../../../ports/repository.ts';
import {
  holdsProjectCode,
  isBuildFolder,
  restoreInstall,
  saveInstall,
  wasEditedSince,
} from './installed-files.ts';
import { fetchLargeFiles, hasLargeFiles, NO_LFS } from '../large-files.ts';
import { snapshotOf, type Snapshot } from './snapshot.ts';
import type { Sources } from '../sources.ts';
import { withSubmodules } from '../submodules.ts';
import { testReports } from './test-reports.ts';
import { copySettings, layOutThrowaway, type Throwaway } from './throwaway-git.ts';
import { TreeGit } from './tree-git.ts';
import { excludesOf, Notes, patternFor, readNotes, writeNotes } from './notes.ts';

export interface WorktreePlace {
  parent: string;
  name: string;
  branch: string;
  hasLfs: boolean;
  /** The objects of a checkout that our clone borrows. */
  borrowed: string[];
  /** The base branch's name if it has been fetched, and its refs and the tags as lines of `packed-refs`. */
  known: () => Promise<{ base: string | null; refs: string }>;
}

type Contents = Pick<Notes, 'filled' | 'submodules' | 'gaps'>;

/**
 * A working tree of our clone. The daemon reaches it through the clone and an index of its own. The `.git`
 * inside it is a throwaway that borrows the clone's objects and reaches no remote: agents can use git there,
 * and no hook, setting, commit or lock that they leave in it is ever read.
 */
export class GitWorktree implements Worktree {
  readonly path: string;
  readonly readable: string[];
  readonly reports: TestReports;
  readonly #sources: Sources;
  readonly #place: WorktreePlace;
  readonly #git: TreeGit;
  readonly #own: string;
  readonly #installsDir: string;

  constructor(sources: Sources, place: WorktreePlace) {
    const { clonePath } = sources.history;
    this.path = join(place.parent, place.name);
    this.readable = [join(clonePath, 'objects'), join(clonePath, 'lfs', 'objects'), ...place.borrowed];
    this.#sources = sources;
    this.#place = place;
    this.#own = join(dirname(place.parent), 'indexes', place.name);
    this.#git = new TreeGit(sources.git, { path: this.path, own: this.#own, hasLfs: place.hasLfs });
    this.#installsDir = join(dirname(place.parent), 'installs');
    this.reports = testReports(this.path, join(this.#own, 'reports'), (pathspec) =>
      this.#git.list(['--others', '--', pathspec]),
    );
  }

  async checkout(commit: string, keeping: string[] = []): Promise<void> {
    const found = await this.#notes();
    const isThere = found.commit === commit && found.pristine && existsSync(this.#git.index);
    if (isThere && found.gaps.length === 0) return;
    const contents = await this.#contentsOf(commit);
    const hasSameGaps = JSON.stringify(contents.gaps) === JSON.stringify(found.gaps);
    if (isThere && hasSameGaps) return;

    // Tests must not pass by an edit to a dependency, which no commit would hold.
    const isSpoiled = !found.pristine && (await wasEditedSince(this.path, found.installed, found.tidiedAt));
    const kept = isSpoiled || !hasSameGaps ? { ...found, setupId: null, installed: [] } : found;
    const isStale = kept.boundTo !== null && kept.boundTo !== (await this.#sources.history.treeOf(commit));
    const notes = isStale
      ? { ...kept, boundTo: '', installed: kept.installed.filter((path) => !isBuildFolder(path)) }
      : kept;
    await mkdir(this.path, { recursive: true });
    await this.#note({ ...notes, commit: null, pristine: false });
    // Git would take a pointer that it wrote earlier for the file.
    if (!hasSameGaps) await this.#git.forgetFiles();
    await this.#git.run(['read-tree', '-u', '--reset', contents.filled ?? commit]);
    await this.#git.run([
      'clean',
      '-ffdxq',
      ...notes.installed.map((path) => `--exclude=${patternFor(path)}`),
      ...(found.pristine ? keeping : []).map((name) => `--exclude=${name}/`),
    ]);
    const laidOut = { ...notes, ...contents, commit, editedSubmodules: [], pristine: true, built: false };
    await this.#layOutThrowaways(laidOut);
    await this.#note(laidOut);
  }

  async lend(to = 'agent'): Promise<void> {
    await this.#note({ ...(await this.#notes()), pristine: false, isWithCommand: to === 'command' });
  }

  async snapshot(): Promise<string> {
    const notes = await this.#notes();
    const { tree, editedSubmodules } = await this.#snapshot(notes, '--all');
    if (editedSubmodules.length > 0) await this.#note({ ...notes, editedSubmodules });
    return tree;
  }

  async unsaved(): Promise<{ since: string; tree: string } | null> {
    const { history } = this.#sources;
    const { commit, filled, pristine, isWithCommand } = await this.#notes();
    if (commit === null || (isWithCommand && !pristine)) return null;
    if (!(await history.has(commit)) || !(await history.has(filled ?? commit))) return null;
    // While it is pristine the index matches the commit, so one scan of the files is enough.
    if (pristine && (await this.#git.list(['--others', '--modified', '--exclude-standard'])).length === 0)
      return null;
    await this.lend();
    const tree = await this.snapshot();
    if (tree === (await history.treeOf(commit))) return null;
    return { since: commit, tree };
  }

  async keepLeftovers(setupId: string): Promise<void> {
    const { history } = this.#sources;
    const notes = await this.#notes();
    const present = await this.#git.list(['--others', '--directory']);
    // Python trusts a cached file whose source has the same size and second, which two checkouts can share.
    const installed = present.filter((path) => !path.endsWith('__pycache__/'));
    const tree = await history.treeOf(notes.commit ?? '');
    const isBound = await holdsProjectCode(this.path, installed, await history.paths(tree));
    await copySettings(join(this.path, '.git'), join(this.#own, 'settings'));
    await this.#note({ ...notes, setupId, boundTo: isBound ? tree : null, installed });
  }

  async shareInstall(paths: string[]): Promise<void> {
    const { setupId, boundTo, installed } = await this.#notes();
    if (setupId === null || boundTo !== null) return;
    await saveInstall(join(this.#installsDir, setupId), { worktree: this.path, installed, unless: paths });
  }

  async borrowInstall(setupId: string): Promise<boolean> {
    if (!(await restoreInstall(join(this.#installsDir, setupId), this.path))) return false;
    await this.tidy();
    return true;
  }

  async tidy(): Promise<string | null> {
    const notes = await this.#notes();
    const { commit, filled } = notes;
    const entries = await this.#git.list(['-t', '--others', '--modified', '--exclude-standard']);
    const left = entries.filter((entry) => entry.startsWith('? ')).map((entry) => entry.slice(2));
    let edited: string | null = null;
    if (left.length < entries.length && commit !== null) {
      const { tree } = await this.#snapshot(notes, '--update');
      edited = tree === (await this.#sources.history.treeOf(commit)) ? null : tree;
      await this.#git.run(['read-tree', '-u', '--reset', filled ?? commit]);
    }
    await this.#note({
      ...notes,
      pristine: true,
      tidiedAt: Date.now() + 1,
      litter: [...notes.litter, ...left],
    });
    return edited;
  }

  async litter(): Promise<string[]> {
    return (await this.#notes()).litter;
  }

  async state(): ReturnType<Worktree['state']> {
    const { setupId: id, boundTo, built, gaps, editedSubmodules } = await this.#notes();
    return { install: id === null ? null : { id, boundTo }, built, gaps, editedSubmodules };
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
    await rm(this.#own, { recursive: true, force: true });
    await rm(this.path, { recursive: true, force: true });
  }

  /** A part that cannot be had is left out, as in a plain clone: the lane's commands may not need it. */
  async #contentsOf(commit: string): Promise<Contents> {
    const sources = this.#sources;
    const { tree, submodules, missing } = await withSubmodules(sources, commit);
    const contents = { filled: submodules.length > 0 ? tree : null, submodules };
    const gapsOf = (texts: (string | null)[]): Gap[] =>
      texts.flatMap((text) => (text === null ? [] : { text, isFatal: text === NO_LFS }));
    if (!this.#place.hasLfs)
      return {
        ...contents,
        gaps: gapsOf([...missing, (await hasLargeFiles(sources, tree)) ? NO_LFS : null]),
      };
    const problems = [await fetchLargeFiles(sources, commit)];
    for (const { commit: pinned, source } of submodules)
      if (source)
        problems.push(await fetchLargeFiles(sources, pinned, { url: source.url, base: async () => pinned }));
    return { ...contents, gaps: gapsOf([...missing, ...problems]) };
  }

  #snapshot(notes: Notes, which: '--all' | '--update'): Promise<Snapshot> {
    const place = { path: this.path, git: this.#git, sources: this.#sources, hasLfs: this.#place.hasLfs };
    return snapshotOf(place, notes, which);
  }

  /** A worktree that is half there, or belongs to another clone, is started again. */
  async #notes(): Promise<Notes> {
    const clone = basename(this.#sources.history.clonePath);
    const stored = existsSync(this.path) ? await readNotes(this.#own) : null;
    // With no commit noted, the next checkout puts every file right. A command may be running there until then.
    if (stored === 'damaged') return Notes.parse({ clone });
    if (stored && stored.clone === clone) return stored;
    await this.remove();
    return Notes.parse({ clone });
  }

  #note(notes: Notes): Promise<void> {
    return writeNotes(this.#own, notes);
  }

  async #layOutThrowaways(notes: Notes & { commit: string }): Promise<void> {
    const { commit, submodules } = notes;
    const { branch, hasLfs, known } = this.#place;
    const alike = (folder: string): Pick<Throwaway, 'objects' | 'excludes' | 'hasLfs' | 'submodules'> => ({
      objects: join(this.#sources.history.clonePath, 'objects'),
      excludes: excludesOf(notes),
      hasLfs,
      submodules: submodules.flatMap(({ source }) => (source?.parent === folder ? source : [])),
    });
    const top = join(this.path, '.git');
    await layOutThrowaway(top, { ...alike(''), ...(await known()), commit, branch });
    if (notes.setupId !== null) await copySettings(join(this.#own, 'settings'), top);
    await copyFile(this.#git.index, join(top, 'index'));
    if (submodules.length === 0) return;

    const real = await realpath(this.path);
    for (const { path, commit: pinned, source } of submodules) {
      const folder = join(real, path);
      await mkdir(folder, { recursive: true });
      // `setup` may have left a link there.
      if (!source || (await realpath(folder)) !== folder) continue;
      await layOutThrowaway(join(folder, '.git'), {
        ...alike(path),
        commit: pinned,
        branch: null,
        refs: '',
        base: null,
      });
      await this.#git.writeIndexFor(path, pinned);
    }
    await this.#git.writeIndexFor('', commit);
  }
}
