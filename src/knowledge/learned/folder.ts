import { existsSync } from 'node:fs';
import { readdir, readFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import * as z from 'zod';
import { messageOf, UsageError } from '../../basics/errors.ts';
import { LearnedChange } from './change.ts';

export function learnedDirOf(configFile: string): string {
  return join(dirname(configFile), 'learned');
}

/** A file that cannot be read is an error, since passing over it would drop a guard. */
export async function readAll<T>(dir: string, schema: z.ZodType<T>): Promise<T[]> {
  const names = existsSync(dir) ? await readdir(dir) : [];
  const items: T[] = [];
  for (const name of names.filter((one) => /^[^.].*\.json$/.test(one)).toSorted()) {
    const file = join(dir, name);
    try {
      items.push(schema.parse(JSON.parse(new TextDecoder().decode(await readFile(file)))));
    } catch (cause) {
      const problem = cause instanceof z.ZodError ? z.prettifyError(cause) : messageOf(cause);
      throw new UsageError(`${file} cannot be read. Fix or delete it.\n${problem}`, { cause });
    }
  }
  return items;
}

export function changesIn(learnedDir: string): Promise<LearnedChange[]> {
  return readAll(join(learnedDir, 'changes'), LearnedChange);
}

/** Read at every use, so that a running daemon follows an accept or a revert. */
export async function activeChanges(learnedDir: string, lane: string | null): Promise<LearnedChange[]> {
  return (await changesIn(learnedDir)).filter((change) => change.status === 'active' && change.lane === lane);
}
