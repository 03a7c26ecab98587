import { spawnSync } from 'node:child_process';
import { cpSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { expect } from 'vitest';
import { tempDir } from './temp-dir.ts';

/** The project as a contributor has it, to edit and check without touching this one. */
export function sourceCopy() {
  const root = tempDir();
  for (const name of [
    'src',
    'scripts',
    'prompts',
    'rubrics',
    'package.json',
    'tsconfig.json',
    '.oxlintrc.json',
  ])
    cpSync(name, join(root, name), { recursive: true });
  symlinkSync(resolve('node_modules'), join(root, 'node_modules'));
  const write = (path, text) => {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), text);
  };
  return {
    root,
    write,
    insertBefore(path, anchor, text) {
      const parts = readFileSync(join(root, path), 'utf8').split(anchor);
      expect(parts, `${anchor} in ${path}`).toHaveLength(2);
      write(path, parts.join(text + anchor));
    },
    /** Runs a script of the project's, or of a tool that it depends on. */
    node(...args) {
      const { status, stdout, stderr } = spawnSync(process.execPath, args, { cwd: root, encoding: 'utf8' });
      return { status, output: stdout + stderr };
    },
  };
}
