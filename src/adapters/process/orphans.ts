import { randomUUID } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type * as z from 'zod';
import { unlessThrown } from '../../basics/unless-thrown.ts';
import type { Host } from './host.ts';
import { identify, Identity, isSame, killTree, ProcessTree } from './process-tree.ts';
import { removeAbandonedScratch } from './scratch.ts';

const Entry = ProcessTree.extend({ owner: Identity.optional() });
type Entry = z.infer<typeof Entry>;

export interface Registration {
  tree: ProcessTree;
  started(pid: number): Promise<void>;
  release(): void;
}

/** Called before the child starts, so that no crash can leave one unrecorded. */
export async function register({ processDir }: Pick<Host, 'processDir'>): Promise<Registration> {
  const entry: Entry = { mark: randomUUID(), owner: await identify(process.pid) };
  const file = join(processDir, `${entry.mark}.json`);
  const save = (): void => {
    writeFileSync(`${file}.new`, JSON.stringify(entry));
    renameSync(`${file}.new`, file);
  };
  mkdirSync(processDir, { recursive: true });
  save();
  return {
    tree: entry,
    async started(pid) {
      entry.leader = await identify(pid);
      save();
    },
    release: () => rmSync(file, { force: true }),
  };
}

/**
 * Ends the children, and their descendants, of every Lanekeeper process that died without ending them itself.
 * Those of a living one are left alone. Returns how many processes were ended.
 */
export async function endOrphans(host: Pick<Host, 'processDir' | 'scratchDir'>): Promise<number> {
  let ended = 0;
  for (const name of existsSync(host.processDir) ? readdirSync(host.processDir) : []) {
    if (!name.endsWith('.json')) continue;
    const file = join(host.processDir, name);
    // Its owner may have just released it, or a power cut, which no process survives, left it empty.
    const entry = unlessThrown(() => Entry.parse(JSON.parse(readFileSync(file, 'utf8'))));
    if (entry?.owner && isSame(entry.owner, await identify(entry.owner.pid))) continue;
    if (entry) ended += await killTree(entry);
    rmSync(file, { force: true });
  }
  // An orphaned critic process owned an agent, which has only now become an orphan.
  if (ended > 0) return ended + (await endOrphans(host));
  await removeAbandonedScratch(host);
  return 0;
}
