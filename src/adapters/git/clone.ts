import { existsSync } from 'node:fs';
import { mkdir, readdir, readFile, rm, writeFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { digest } from '../../basics/digest.ts';
import { writeWhole } from '../../basics/write-whole.ts';
import { withoutLogin } from './remote.ts';

const CONFIG = `[core]
\trepositoryformatversion = 0
\tbare = true
\tprecomposeUnicode = true
[gc]
\tautoDetach = false
`;

/** Holds edits that were too large to save as a patch. */
export const UNSAVED_REFS = 'refs/unsaved/';

export function cloneDirOf(stateDir: string, originUrl: string): string {
  const url = withoutLogin(originUrl);
  const name = `${basename(url, '.git').replace(/[^\w.-]/g, '-')}-${digest(url).slice(0, 8)}.git`;
  return join(stateDir, 'repos', name);
}

/** Makes a git directory by hand: it is quicker than `git init`, and takes no hooks from a template. */
export async function layOutGitDir(dir: string, branch: string): Promise<void> {
  await Promise.all(
    ['objects/info', 'refs/heads', 'info'].map((name) => mkdir(join(dir, name), { recursive: true })),
  );
  await writeFile(join(dir, 'HEAD'), `ref: refs/heads/${branch}\n`);
}

/** Once for each process. Only one daemon uses a state folder, so any lock in it was left by a dead one. */
export async function prepareClone(dir: string): Promise<void> {
  await layOutGitDir(dir, 'unborn');
  const refs = (await readdir(join(dir, 'refs'), { recursive: true })).map((name) => join('refs', name));
  const locks = [...(await readdir(dir)), ...refs].filter((name) => name.endsWith('.lock'));
  await Promise.all(locks.map((name) => rm(join(dir, name), { force: true })));
}

/** Agents get a git directory of their own, but one that runs unsandboxed could still find this one. */
export async function restoreConfig(dir: string): Promise<void> {
  const file = join(dir, 'config');
  if (!existsSync(file) || (await readFile(file, 'utf8')) !== CONFIG) await writeWhole(file, CONFIG);
  await rm(join(dir, 'info', 'attributes'), { force: true });
}
