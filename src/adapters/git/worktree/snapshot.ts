import { existsSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { Blocked } from '../../../basics/errors.ts';
import { attributeFilesIn, NO_LFS } from '../large-files.ts';
import type { Sources } from '../sources.ts';
import type { TreeGit } from './tree-git.ts';
import { editsIn, editsQuery, removalOf, treeWith, type Edit } from '../trees.ts';
import type { Notes } from './notes.ts';

interface Place {
  path: string;
  git: TreeGit;
  sources: Sources;
  hasLfs: boolean;
}

export interface Snapshot {
  tree: string;
  editedSubmodules: string[];
}

/** With `--update`, new files are left out. */
export async function snapshotOf(place: Place, notes: Notes, which: '--all' | '--update'): Promise<Snapshot> {
  const { git, sources, path: root } = place;
  if (which === '--all') await unnest(place);
  const added = await git.add(which);
  const { commit, filled, submodules } = notes;
  if (commit === null || (filled === null && (await attributeFilesIn(sources, added)).length === 0))
    return { tree: added, editedSubmodules: [] };

  const edits = await realEdits(git, editsIn(await git.run(editsQuery(filled ?? commit, added))));
  const outermost = submodules.filter(({ path }) => !submodules.some((other) => isIn(path, other.path)));
  const removed = outermost.filter(({ path }) => !existsSync(join(root, path)));
  const own = edits.filter((edit) => !outermost.some(({ path }) => isIn(edit.path, path)));
  if (!place.hasLfs) await requireNoLargeFile(git, own);
  const entries = [
    ...removed.map(({ path }) => removalOf(path)),
    ...own.map(({ path, status, mode, blob }) =>
      status === 'D' ? removalOf(path) : `${mode} ${blob}\t${path}`,
    ),
  ];
  // A new file there may be only what a test run left.
  const edited = outermost.filter(
    (one) =>
      !removed.includes(one) && edits.some(({ path, status }) => status !== 'A' && isIn(path, one.path)),
  );
  return {
    tree: await treeWith(sources.git, sources.history.clonePath, commit, entries),
    editedSubmodules: edited.map(({ path }) => path),
  };
}

function isIn(path: string, folder: string): boolean {
  return path.startsWith(`${folder}/`);
}

/** Of a repository that was made or cloned in the worktree, git would commit a commit id and none of the files. */
async function unnest(place: Place): Promise<void> {
  const { git, path } = place;
  const nested = (await git.list(['--others', '--exclude-standard'])).filter((name) => name.endsWith('/'));
  for (const folder of nested) await rm(join(path, folder, '.git'), { recursive: true });
  if (nested.length > 0) await unnest(place);
}

/** A file that was committed against its attributes, with CRLF or outside Git LFS, seems edited although nobody touched it. */
async function realEdits(git: TreeGit, edits: Edit[]): Promise<Edit[]> {
  const doubtful = edits.filter(
    ({ path, status, oldMode, mode }) =>
      status === 'M' && mode === oldMode && mode.startsWith('100') && !/^"|[\r\n]/.test(path),
  );
  if (doubtful.length === 0) return edits;
  const paths = doubtful.map(({ path }) => `${path}\n`).join('');
  const raw = (await git.run(['hash-object', '--no-filters', '--stdin-paths'], paths)).split('\n');
  const untouched = new Set(doubtful.filter(({ oldBlob }, index) => raw[index] === oldBlob));
  return edits.filter((edit) => !untouched.has(edit));
}

/** It would be committed whole, where every clone expects a pointer. */
async function requireNoLargeFile(git: TreeGit, edits: Edit[]): Promise<void> {
  const tracked = new Set(await git.list([':(attr:filter=lfs)']));
  const large = edits.find(({ path }) => tracked.has(path));
  if (large) throw new Blocked(`${large.path} cannot be committed. ${NO_LFS}`);
}
