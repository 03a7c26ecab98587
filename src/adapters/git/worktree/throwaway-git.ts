import { existsSync } from 'node:fs';
import { cp, mkdir, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { layOutGitDir } from '../clone.ts';

/** What `setup` may change in `.git` for good. They are copied, and never read. */
const SETTINGS = ['config', 'hooks'];

/** Its `origin` is the folder itself, so `git fetch` works and brings nothing, and a push has nowhere to go. */
const CONFIG = `[core]
\trepositoryformatversion = 0
\tbare = false
[remote "origin"]
\turl = .
\tpushurl = /dev/null/lanekeeper-pushes-for-you
\tfetch = +refs/remotes/origin/*:refs/remotes/origin/*
`;

const LFS_FILTER = `[filter "lfs"]
\tprocess = git-lfs filter-process
\trequired = true
`;

export interface Throwaway {
  commit: string;
  /** Null for a submodule, whose HEAD is detached. */
  branch: string | null;
  /** Lines of `packed-refs`. */
  refs: string;
  /** The branch that `origin/HEAD` points to. */
  base: string | null;
  objects: string;
  excludes: string;
  hasLfs: boolean;
  submodules: { name: string; url: string }[];
}

/** The `.git` that agents and commands use. It borrows our clone's objects, and has no index yet. */
export async function layOutThrowaway(dir: string, throwaway: Throwaway): Promise<void> {
  const { commit, branch, refs, base, objects, excludes, hasLfs, submodules } = throwaway;
  await rm(dir, { recursive: true, force: true });
  await layOutGitDir(dir, branch ?? 'unborn');
  await mkdir(join(dir, 'hooks'));
  const registered = submodules.map(
    ({ name, url }) =>
      `[submodule ${JSON.stringify(name)}]\n\tactive = true\n\turl = ${JSON.stringify(url)}\n`,
  );
  const shallow = join(dirname(objects), 'shallow');
  const files = {
    [branch === null ? 'HEAD' : `refs/heads/${branch}`]: `${commit}\n`,
    ...(base !== null && { 'refs/remotes/origin/HEAD': `ref: refs/remotes/origin/${base}\n` }),
    'packed-refs': refs,
    config: [CONFIG, hasLfs ? LFS_FILTER : '', ...registered].join(''),
    'objects/info/alternates': `${objects}\n`,
    'info/exclude': excludes,
  };
  await Promise.all([
    ...Object.entries(files).map(async ([name, text]) => {
      await mkdir(dirname(join(dir, name)), { recursive: true });
      await writeFile(join(dir, name), text);
    }),
    existsSync(shallow) && cp(shallow, join(dir, 'shallow')),
  ]);
}

export async function copySettings(from: string, to: string): Promise<void> {
  for (const name of SETTINGS.filter((one) => existsSync(join(from, one)))) {
    await rm(join(to, name), { recursive: true, force: true });
    await cp(join(from, name), join(to, name), { recursive: true, verbatimSymlinks: true });
  }
}
