import { existsSync, statSync } from 'node:fs';
import { readdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { BASES_FOLDER } from '../adapters/store/file-base-results.ts';
import { pruneCopies } from '../tickets/doors/copies.ts';
import type { Instance } from './instance.ts';

/** Drops what is older than `retention`. */
export async function prune(instance: Instance): Promise<void> {
  const { engine, assembly } = instance;
  const { retention, stateDir } = assembly().loaded.config;
  const before = engine.clock.now() - retention;
  const isOld = (path: string): boolean => statSync(path).mtimeMs < before;
  await engine.store.prune(before);
  await pruneCopies(stateDir, engine.store.submissions, before);

  for (const folder of ['patches', BASES_FOLDER].map((name) => join(stateDir, name))) {
    for (const name of await readdir(folder).catch(() => []))
      if (isOld(join(folder, name))) await rm(join(folder, name));
  }

  if (!existsSync(join(stateDir, 'worktrees'))) return;
  // A cancelled ticket never finishes, nor does a plan that nobody approves. Every checkout makes `.git` anew, and so renews the folder's time.
  const { removeWorktrees } = await import('./worktrees.ts');
  await removeWorktrees(
    instance,
    ({ position, build }, path) =>
      (position.state === 'parked' || (position.state === 'waiting' && !build.work)) && isOld(path),
  );
}
