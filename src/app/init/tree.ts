import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { isFile } from '../../config/paths.ts';
import { readText } from '../../config/read-text.ts';

export type Commands = Partial<Record<'setup' | 'build' | 'lint' | 'test', string>>;

export interface Tree {
  has(path: string): boolean;
  /** Empty for a file that is not there. */
  read(path: string): Promise<string>;
  list(folder: string): Promise<string[]>;
}

/** Empty for a repository of another kind. */
export type Stack = (tree: Tree) => Commands | Promise<Commands>;

export function treeAt(dir: string): Tree {
  const tree: Tree = {
    has: (path) => isFile(join(dir, path)),
    read: async (path) => (tree.has(path) ? readText(join(dir, path)) : ''),
    list: (folder) => readdir(join(dir, folder)).catch(() => []),
  };
  return tree;
}
