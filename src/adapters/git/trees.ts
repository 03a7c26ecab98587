import { randomUUID } from 'node:crypto';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { nulSeparated, type Git } from './git-cli.ts';

export const PLAIN_FILE = '100644';
export const EXECUTABLE = '100755';
export const SUBMODULE = '160000';

/** Everything in a tree, by path. */
export interface Listing {
  /** Content ids. A submodule's is that of its commit. */
  files: Map<string, string>;
  /** Only of what is not a plain file. */
  modes: Map<string, string>;
}

export async function listingOf(git: Git, tree: string): Promise<Listing> {
  const listing: Listing = { files: new Map(), modes: new Map() };
  for (const line of nulSeparated((await git(['ls-tree', '-r', '-z', tree])).text)) {
    const tab = line.indexOf('\t');
    const path = line.slice(tab + 1);
    listing.files.set(path, line.slice(line.lastIndexOf(' ', tab) + 1, tab));
    if (!line.startsWith(PLAIN_FILE)) listing.modes.set(path, line.slice(0, PLAIN_FILE.length));
  }
  return listing;
}

export function removalOf(path: string): string {
  return `0 ${'0'.repeat(40)}\t${path}`;
}

/** The tree of `base` with these entries, in the form that `update-index --index-info` takes, and these trees as folders. */
export async function treeWith(
  git: Git,
  clonePath: string,
  base: string,
  entries: string[],
  folders = new Map<string, string>(),
): Promise<string> {
  const env = { GIT_INDEX_FILE: join(clonePath, `overlay-${randomUUID()}`) };
  try {
    await git(['read-tree', base], { env });
    if (entries.length > 0)
      await git(['update-index', '-z', '--index-info'], { env, input: `${entries.join('\0')}\0` });
    for (const [path, tree] of folders) await git(['read-tree', '-i', `--prefix=${path}/`, tree], { env });
    return (await git(['write-tree'], { env })).text.trim();
  } finally {
    await rm(env.GIT_INDEX_FILE, { force: true });
  }
}
