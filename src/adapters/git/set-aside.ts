import { existsSync } from 'node:fs';
import { mkdir, readdir, rename, rm } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { layOutGitDir, restoreConfig, UNSAVED_REFS } from './clone.ts';
import { createGit } from './git-cli.ts';

const COPIES_KEPT = 2;

/** Moves a clone into `damaged`, beside `repos`, and gives its new path. Null when there is nothing to move. */
export async function setAside(dir: string): Promise<string | null> {
  if (!existsSync(dir)) return null;
  const folder = join(dirname(dirname(dir)), 'damaged');
  const prefix = `${basename(dir)}-`;
  await mkdir(folder, { recursive: true });
  const earlier = (await readdir(folder)).filter((name) => name.startsWith(prefix)).toSorted();
  for (const name of earlier.toReversed().slice(COPIES_KEPT - 1))
    await rm(join(folder, name), { recursive: true, force: true });
  const aside = join(folder, prefix + new Date().toISOString().replaceAll(':', '-'));
  await rename(dir, aside);
  return aside;
}

/** Copies each of our own branches that is still whole, since no remote has them. A fetch checks every object. */
export async function rescueBranches(
  aside: string,
  dir: string,
  env: Record<string, string>,
  signal: AbortSignal,
): Promise<void> {
  await layOutGitDir(aside, 'unborn');
  await restoreConfig(aside);
  // One broken ref would otherwise stop git from serving the others.
  const call = { accept: 'any', env: { GIT_REF_PARANOIA: '0' } } as const;
  const { text } = await createGit(
    env,
    { GIT_DIR: aside },
    signal,
  )(['for-each-ref', '--format=%(refname)', 'refs/heads/', UNSAVED_REFS], call);
  const git = createGit(env, { GIT_DIR: dir }, signal);
  for (const ref of text.split('\n').filter(Boolean))
    await git(['fetch', '--no-auto-gc', '--no-write-fetch-head', '--', aside, `${ref}:${ref}`], call);
}
