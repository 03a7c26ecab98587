import { existsSync, statSync } from 'node:fs';
import { readdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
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

  const patches = join(stateDir, 'patches');
  for (const name of await readdir(patches).catch(() => [])) {
    if (isOld(join(patches, name))) await rm(join(patches, name));
  }

  if (!existsSync(join(stateDir, 'worktrees'))) return;
  // A cancelled ticket never finishes. Every checkout makes `.git` anew, and so renews the folder's time.
  const { removeWorktrees } = await import('./worktrees.ts');
  await removeWorktrees(instance, ({ position }, path) => position.state === 'parked' && isOld(path));
}
