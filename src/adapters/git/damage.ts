import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { createGit } from './git-cli.ts';

/** Not `error in commit …`, which is about an oddly written commit that a new clone would have too. */
const FAULT = /^(error:|fatal:|missing |broken link )/;
const OUT_OF_RESOURCES = /out of memory|cannot allocate|too many open files|temporarily unavailable/i;

export function isCloneGone(dir: string): boolean {
  return !existsSync(join(dir, 'objects'));
}

/** What is wrong with a clone, or null. It reads every object, changes nothing, and never asks the remote. */
export async function damageIn(
  dir: string,
  env: Record<string, string>,
  signal: AbortSignal,
): Promise<string | null> {
  if (isCloneGone(dir)) return 'its objects have been deleted';
  // A mistake in the operator's git config is no fault of the clone.
  const git = createGit(
    env,
    { GIT_DIR: dir, GIT_CONFIG_GLOBAL: '/dev/null', GIT_CONFIG_NOSYSTEM: '1' },
    signal,
  );
  const faults = async (): Promise<string[]> => {
    const { exitCode, stderr, text } = await git(['fsck', '--no-dangling', '--no-progress'], {
      accept: 'any',
    });
    if (exitCode === 0 || OUT_OF_RESOURCES.test(stderr)) return [];
    return `${stderr}\n${text}`.split('\n').filter((line) => FAULT.test(line));
  };
  const first = await faults();
  if (first.length === 0) return null;
  // What is written during a check can look missing to it, but not to the next one.
  const second = new Set(await faults());
  return first.find((line) => second.has(line)) ?? null;
}
