import { randomUUID } from 'node:crypto';
import { constants, existsSync } from 'node:fs';
import { cp, lstat, mkdir, readdir, readFile, rename, rm, writeFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import * as z from 'zod';
import { parseJson } from '../../basics/json.ts';

/** Test runners write here, inside what was installed, on every honest run. */
const CACHES = /^(\.cache|\.vite.*|\.tmp|__pycache__)$/;

const COPY = {
  recursive: true,
  verbatimSymlinks: true,
  preserveTimestamps: true,
  mode: constants.COPYFILE_FICLONE,
};

const INSTALLS_KEPT = 8;

/** Goes by change time, which no program can set back. */
export async function wasEditedSince(path: string, sinceMs: number): Promise<boolean> {
  if (CACHES.test(basename(path)) || !existsSync(path)) return false;
  const stats = await lstat(path);
  if (!stats.isDirectory()) return stats.ctimeMs > sinceMs;
  const edits = await Promise.all(
    (await readdir(path)).map((name) => wasEditedSince(join(path, name), sinceMs)),
  );
  return edits.includes(true);
}

/** Keeps in `dir` a copy of what a lane's setup installed, by the manifests that it installed from. */
export async function saveInstall(
  dir: string,
  setupId: string,
  worktree: string,
  paths: string[],
): Promise<void> {
  const draft = join(dir, randomUUID());
  await mkdir(draft, { recursive: true });
  for (const path of paths) await cp(join(worktree, path), join(draft, 'files', path), COPY);
  await writeFile(join(draft, 'paths.json'), JSON.stringify(paths));
  // Another ticket may have saved the same install meanwhile.
  await rename(draft, join(dir, setupId)).catch(() => rm(draft, { recursive: true }));
  await dropOldest(dir);
}

/** False when there is no such install. */
export async function restoreInstall(dir: string, setupId: string, worktree: string): Promise<boolean> {
  const saved = join(dir, setupId);
  if (!existsSync(saved)) return false;
  const paths = parseJson(z.array(z.string()), await readFile(join(saved, 'paths.json'), 'utf8'));
  // A power cut can leave the list empty.
  if (paths === undefined) {
    await rm(saved, { recursive: true, force: true });
    return false;
  }
  for (const path of paths) {
    await rm(join(worktree, path), { recursive: true, force: true });
    await cp(join(saved, 'files', path), join(worktree, path), COPY);
  }
  return true;
}

async function dropOldest(dir: string): Promise<void> {
  const paths = (await readdir(dir)).map((name) => join(dir, name));
  const aged = await Promise.all(paths.map(async (path) => ({ path, at: (await lstat(path)).mtimeMs })));
  for (const { path } of aged.toSorted((a, b) => b.at - a.at).slice(INSTALLS_KEPT))
    await rm(path, { recursive: true, force: true });
}
