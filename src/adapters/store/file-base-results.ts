import { existsSync } from 'node:fs';
import { readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { NamedLocks } from '../../basics/named-locks.ts';
import { writeWhole } from '../../basics/write-whole.ts';
import type { BaseResults } from '../../ports/base-results.ts';

export const BASES_FOLDER = 'bases';

/** Files, and not the store: a result holds only for the tools that this machine has. */
export function fileBaseResults(stateDir: string): BaseResults {
  const fileOf = (id: string): string => join(stateDir, BASES_FOLDER, `${id}.json`);
  const locks = new NamedLocks();
  return {
    read: async (id) => (existsSync(fileOf(id)) ? readFile(fileOf(id), 'utf8') : null),
    write: (id, text) => (text === null ? rm(fileOf(id), { force: true }) : writeWhole(fileOf(id), text)),
    inTurn: (id, signal, work) => locks.take(id, signal, work),
  };
}
