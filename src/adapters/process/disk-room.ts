import { statfs } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import type { FullDisk } from '../../ports/shell.ts';
import type { Environment } from './host.ts';

const FULL_BYTES = 1024 * 1024;
/** What a program can write, and remove again, between two measurements. */
const LITTLE_BYTES = 256 * 1024 * 1024;
const MEASURE_EVERY_MS = 250;

/** Linux also answers ENOSPC when it has run out of file watchers. */
const COMPLAINT =
  /No space left on device|\bENOSPC\b(?!.*watch)|\bEDQUOT\b|Dis[ck] quota exceeded|disk is full|(not enough|insufficient|n't have enough) (free |disk )*space/i;

/** Infinite where it cannot be told: the folder may be gone, and some file systems report no size. */
async function freeBytes(folder: string): Promise<number> {
  const disk = await statfs(folder).catch(() => null);
  if (!disk?.blocks) return Infinity;
  const forData = disk.bavail * disk.bsize;
  // A disk can also run out of files. Some report none free at all times, so that alone never counts as full.
  return disk.files > 0 ? Math.min(forData, FULL_BYTES + disk.ffree * disk.bsize) : forData;
}

export async function isDiskFull(folder: string): Promise<boolean> {
  return (await freeBytes(folder)) < FULL_BYTES;
}

/**
 * Runs a program, and says what points to a full disk, should it have failed. The room is measured all along,
 * since a program that fails often removes what it wrote.
 */
export async function watchingDiskSpace<Result extends { output: string }>(
  worktree: string,
  env: Environment,
  run: () => Promise<Result>,
): Promise<Result & { fullDisk: FullDisk | null }> {
  const others = [env.TMPDIR ?? tmpdir(), env.HOME ?? worktree];
  const least = { here: Infinity, anywhere: Infinity };
  const measure = async (): Promise<number> => {
    const [here = Infinity, ...elsewhere] = await Promise.all([worktree, ...others].map(freeBytes));
    least.here = Math.min(least.here, here);
    least.anywhere = Math.min(least.anywhere, here, ...elsewhere);
    return here;
  };
  const timer = setInterval(() => void measure(), MEASURE_EVERY_MS);
  const result = await run().finally(() => clearInterval(timer));

  if ((await measure()) < FULL_BYTES) return { ...result, fullDisk: 'measured' };
  if (least.here < FULL_BYTES) return { ...result, fullDisk: 'likely' };
  if (!COMPLAINT.test(result.output)) return { ...result, fullDisk: null };
  return { ...result, fullDisk: least.anywhere < LITTLE_BYTES ? 'likely' : 'claimed' };
}
