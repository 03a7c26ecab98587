import { randomUUID } from 'node:crypto';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { nulSeparated, type Git } from './git-cli.ts';

export const PLAIN_FILE = '100644';
export const EXECUTABLE = '100755';
export const SUBMODULE = '160000';

export interface Edit {
  path: string;
  /** `A`, `M`, `T` or `D`. */
  status: string;
  oldMode: string;
  mode: string;
  oldBlob: string;
  blob: string;
}

export function editsQuery(from: string, to: string): string[] {
  return ['diff-tree', '-r', '-z', '--no-renames', '--ignore-submodules=none', from, to];
}

/** In git's answer to `editsQuery`. */
export function editsIn(text: string): Edit[] {
  const fields = nulSeparated(text);
  return fields.flatMap((field, index) => {
    const [oldMode = '', mode = '', oldBlob = '', blob = '', status = ''] = field.slice(1).split(' ');
    return index % 2 === 0 ? { path: fields[index + 1] ?? '', status, oldMode, mode, oldBlob, blob } : [];
  });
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
