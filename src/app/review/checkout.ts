import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { createGit } from '../../adapters/git/git-cli.ts';
import { UsageError } from '../../basics/errors.ts';
import type { Log } from '../../ports/log.ts';

export interface Checkout {
  /** Its top folder. */
  location: string;
  /** Its own, then those of the submodules that it has checked out. */
  gitDirs: string[];
  /** As lines of `packed-refs`. */
  tags: string;
  head: string;
  base: string;
}

/** Finds the two ends of the change, writing nothing to the checkout. */
export async function inspectCheckout(
  { signal, log }: { signal: AbortSignal; log: Log },
  env: Record<string, string>,
  { repo, base: baseRef }: { repo: string; base: string },
): Promise<Checkout> {
  const git = createGit(env, {}, signal);
  const ask = async (...args: string[]): Promise<string> =>
    (await git(args, { cwd: repo, accept: 'any' })).text.trim();
  const commitAt = (ref: string): Promise<string> =>
    ask('rev-parse', '--verify', '--quiet', '--end-of-options', `${ref}^{commit}`);

  const head = existsSync(repo) ? await commitAt('HEAD') : '';
  if (head === '')
    throw new UsageError(`${repo} is not a git checkout with a commit. Give --repo one that is.`);
  const base = await commitAt(baseRef);
  if (base === '')
    throw new UsageError(
      `${repo} has no commit "${baseRef}". Give --base a branch, tag or commit, and fetch it first in a shallow clone.`,
    );
  if ((await ask('merge-base', head, base)) === '')
    throw new UsageError(
      `HEAD and ${baseRef} have no commit in common in ${repo}. In a shallow clone, run "git fetch --unshallow" first.`,
    );
  if ((await ask('--no-optional-locks', 'status', '--porcelain', '--untracked-files=no')) !== '')
    log.warn({ repo }, 'uncommitted edits are not reviewed');
  const findGitDir = ['rev-parse', '--path-format=absolute', '--git-common-dir'];
  const gitDir = await ask(...findGitDir);
  const location = (await ask('rev-parse', '--show-toplevel')) || gitDir;
  const inner = existsSync(join(location, '.gitmodules'))
    ? await ask('-C', location, 'submodule', 'foreach', '--quiet', '--recursive', 'git', ...findGitDir)
    : '';
  const tags = await ask('for-each-ref', '--format=%(objectname) %(refname)', 'refs/tags');
  return {
    head,
    base,
    location,
    gitDirs: [gitDir, ...inner.split('\n').filter(Boolean)],
    tags: tags && `${tags}\n`,
  };
}
