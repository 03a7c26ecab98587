import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import type { Run } from '../run/run.ts';
import { worktreeOf } from '../branches/context.ts';
import type { Instance } from './instance.ts';

/** Removes the worktrees on this machine that no step will. Their commits stay in our clone. */
export async function removeWorktrees(
  { engine, assembly }: Instance,
  isUnwanted: (run: Run, path: string) => boolean,
): Promise<void> {
  const { config, repositories } = assembly().services;
  const folder = join(config.stateDir, 'worktrees');
  for (const name of await readdir(folder).catch(() => [])) {
    const [key = '', purpose] = name.split('.');
    const run = await engine.store.runByKey(key);
    const lane = config.lanes[run?.planning.lane ?? ''];
    if (!run || !lane || !isUnwanted(run, join(folder, name))) continue;
    await worktreeOf(await repositories.open(lane.repo, engine.signal), run, purpose).remove();
  }
}
