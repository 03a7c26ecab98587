import { existsSync, lstatSync } from 'node:fs';
import { mkdir, readFile, rm, writeFile } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { createGit, nulSeparated } from '../../adapters/git/git-cli.ts';
import { UsageError } from '../../basics/errors.ts';
import type { Edits, Files } from '../../knowledge/files.ts';
import { definedVariables, type Runtime } from '../runtime.ts';

export interface Checkout extends Files {
  root: string;
  write(edits: Edits): Promise<void>;
}

/** The files that `git add --all` would commit, from the top of the checkout that holds `repo`. */
export async function openCheckout({ cwd, env, signal }: Runtime, repo: string): Promise<Checkout> {
  const dir = resolve(cwd, repo);
  const git = createGit(definedVariables(env), {}, signal);
  const isFolder = existsSync(join(dir, '/'));
  const top = isFolder ? await git(['rev-parse', '--show-toplevel'], { cwd: dir, accept: 'any' }) : null;
  if (top?.exitCode !== 0)
    throw new UsageError(`${dir} is not in a git checkout. Run this in one, or name one with --repo.`);
  const root = top.text.trimEnd();
  const listed = await git(['ls-files', '-z', '--cached', '--others', '--exclude-standard'], { cwd: root });
  const present = new Set(
    nulSeparated(listed.text).filter((path) =>
      lstatSync(join(root, path), { throwIfNoEntry: false })?.isFile(),
    ),
  );
  return {
    root,
    paths: [...present].toSorted(),
    async read(paths) {
      const documents = [];
      for (const name of paths.filter((path) => present.has(path)))
        documents.push({ name, text: await readFile(join(root, name), 'utf8') });
      return documents;
    },
    async write(edits) {
      for (const [path, text] of edits) {
        const file = join(root, path);
        await mkdir(dirname(file), { recursive: true });
        await (text === null ? rm(file) : writeFile(file, text));
      }
    },
  };
}
