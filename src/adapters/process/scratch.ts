import { createHash } from 'node:crypto';
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  realpathSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { chmod, readdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { Host } from './host.ts';
import { identify } from './process-tree.ts';

/** Tests that make commits count on the one that a person's home has. */
const GIT_IDENTITY = '[user]\n\tname = Lanekeeper\n\temail = lanekeeper@localhost\n';

type ScratchHost = Pick<Host, 'scratchDir'>;

/** Lends `work` a private folder, named after this process so that a restart can tell it is abandoned. */
export async function withScratch<T>(host: ScratchHost, work: (scratch: string) => Promise<T>): Promise<T> {
  mkdirSync(host.scratchDir, { recursive: true });
  const scratch = realpathSync(mkdtempSync(join(host.scratchDir, `process-${process.pid}-`)));
  try {
    return await work(scratch);
  } finally {
    await remove(scratch);
  }
}

/** A home that lasts as long as the worktree, because `setup` leaves there what `test` needs: `~/.m2`, `~/go`. */
export async function worktreeHome(host: ScratchHost, worktree: string): Promise<string> {
  const name = createHash('sha256').update(worktree).digest('hex').slice(0, 16);
  const folder = join(host.scratchDir, `worktree-${name}`);
  if (mkdirSync(folder, { recursive: true }) !== undefined) {
    symlinkSync(worktree, join(folder, 'worktree'));
    mkdirSync(join(folder, 'home'));
    writeFileSync(join(folder, 'home', '.gitconfig'), GIT_IDENTITY);
    await removeAbandonedScratch(host);
  }
  return join(folder, 'home');
}

export async function removeAbandonedScratch({ scratchDir }: ScratchHost): Promise<void> {
  for (const name of existsSync(scratchDir) ? readdirSync(scratchDir) : []) {
    const folder = join(scratchDir, name);
    const [kind, pid] = name.split('-');
    const abandoned =
      (kind === 'worktree' && !existsSync(join(folder, 'worktree'))) ||
      (kind === 'process' && (await identify(Number(pid))) === undefined);
    if (abandoned) await remove(folder);
  }
}

async function remove(folder: string): Promise<void> {
  const attempt = (): Promise<void> => rm(folder, { recursive: true, force: true, maxRetries: 2 });
  // Go, for one, makes its cache read-only. What still cannot be removed must not cost the caller its result.
  await attempt().catch(() =>
    makeWritable(folder)
      .then(attempt)
      .catch(() => undefined),
  );
}

async function makeWritable(folder: string): Promise<void> {
  await chmod(folder, 0o700);
  for (const entry of await readdir(folder, { withFileTypes: true })) {
    if (entry.isDirectory()) await makeWritable(join(folder, entry.name));
  }
}
