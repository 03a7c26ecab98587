import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { lstat, mkdir, readdir, readFile, rename, rm, utimes, writeFile } from 'node:fs/promises';
import { dirname, join, posix } from 'node:path';
import { execa } from 'execa';
import * as z from 'zod';
import { parseJson } from '../../../basics/json.ts';

/** Test runners write here, inside what was installed, on every honest run. */
const CACHES = ['.cache', '.vite*', '.tmp', '__pycache__'];
const DEPENDENCIES = ['node_modules', 'vendor', 'site-packages', '.?*'];

const INSTALLS_KEPT = 8;

/** `find` is many times quicker than a walk from here. It never looks into folders of the `skipped` names. */
async function find(root: string, paths: string[], skipped: string[], tests: string[]): Promise<string[]> {
  const starts = paths
    .map((path) => `./${path.replace(/\/$/, '')}`)
    .filter((path) => existsSync(join(root, path)));
  if (starts.length === 0) return [];
  const skipping = [
    '(',
    '-name',
    '',
    ...skipped.flatMap((name) => ['-o', '-name', name]),
    ')',
    '-prune',
    '-o',
  ];
  const { stdout } = await execa('find', [...starts, ...skipping, ...tests, '-print0'], {
    cwd: root,
    maxBuffer: Infinity,
  });
  return stdout.split('\0').filter(Boolean);
}

/** Goes by change time, which no program can set back. What cannot be looked through counts as edited. */
export async function wasEditedSince(root: string, paths: string[], sinceMs: number): Promise<boolean> {
  if (paths.length === 0) return false;
  const mark = join(dirname(root), `.${randomUUID()}`);
  try {
    await writeFile(mark, '');
    await utimes(mark, sinceMs / 1000, sinceMs / 1000);
    const newer = await find(root, paths, CACHES, ['!', '-type', 'd', '-cnewer', mark]).catch(() => null);
    return newer?.length !== 0;
  } finally {
    await rm(mark, { force: true });
  }
}

export function isBuildFolder(path: string): boolean {
  return /(^|\/)(dist|build|out|lib|es|esm|cjs)\/$/.test(path);
}

/**
 * Whether `setup` has copied or built the project's own code, as `pip install .` or a `prepare` script does. Tests
 * would then go on running that copy, whatever is checked out.
 */
export async function holdsProjectCode(
  root: string,
  installed: string[],
  tracked: string[],
): Promise<boolean> {
  const records = await find(root, installed, ['node_modules'], ['-type', 'f', '-name', 'direct_url.json']);
  for (const record of records) {
    const text = await readFile(join(root, record), 'utf8');
    if (/"url": *"file:/.test(text) && text.includes('"dir_info"') && !/"editable": *true/.test(text))
      return true;
  }
  const built = await find(root, installed.filter(isBuildFolder), DEPENDENCIES, ['-type', 'f']);
  if (built.length === 0) return false;
  const stemOf = (path: string): string => posix.basename(path).replace(/(?!^)\..*/, '');
  const sources = new Set(tracked.map(stemOf));
  return built.some((path) => sources.has(stemOf(path)));
}

/**
 * Keeps in `saved` a copy of what a lane's setup installed. One that names a path in `unless` is not kept: in another
 * worktree it would run this one's code.
 */
export async function saveInstall(
  saved: string,
  { worktree, installed, unless }: { worktree: string; installed: string[]; unless: string[] },
): Promise<void> {
  if (existsSync(saved) || (await namesAny(worktree, installed, unless))) return;
  const draft = join(dirname(saved), randomUUID());
  await mkdir(draft, { recursive: true });
  await copy(worktree, join(draft, 'files'), installed);
  await writeFile(join(draft, 'paths.json'), JSON.stringify(installed));
  // Another ticket may have saved the same install meanwhile.
  await rename(draft, saved).catch(() => rm(draft, { recursive: true }));
  await dropOldest(dirname(saved));
}

/** False when there is no such install. */
export async function restoreInstall(saved: string, worktree: string): Promise<boolean> {
  if (!existsSync(saved)) return false;
  const paths = parseJson(z.array(z.string()), await readFile(join(saved, 'paths.json'), 'utf8'));
  // A power cut can leave the list empty.
  if (paths === undefined) {
    await rm(saved, { recursive: true, force: true });
    return false;
  }
  await copy(join(saved, 'files'), worktree, paths);
  return true;
}

async function namesAny(root: string, paths: string[], names: string[]): Promise<boolean> {
  for (const name of names) {
    const links = await find(root, paths, [], ['-lname', `${name.replace(/[\\*?[]/g, '\\$&')}*`]);
    if (links.length > 0) return true;
  }
  const patterns = names.flatMap((name) => ['-e', name]);
  const search = ['-rqF', ...patterns, '--', '/dev/null', ...paths];
  return (await execa('grep', search, { cwd: root, reject: false })).exitCode !== 1;
}

/** Node's own copy takes as long as the install that it is to save. */
async function copy(from: string, to: string, paths: string[]): Promise<void> {
  for (const path of paths.map((one) => one.replace(/\/$/, ''))) {
    await rm(join(to, path), { recursive: true, force: true });
    await mkdir(dirname(join(to, path)), { recursive: true });
    await execa('cp', ['-a', join(from, path), join(to, path)]);
  }
}

async function dropOldest(dir: string): Promise<void> {
  const paths = (await readdir(dir)).map((name) => join(dir, name));
  const aged = await Promise.all(paths.map(async (path) => ({ path, at: (await lstat(path)).mtimeMs })));
  for (const { path } of aged.toSorted((a, b) => b.at - a.at).slice(INSTALLS_KEPT))
    await rm(path, { recursive: true, force: true });
}
