import { lstatSync } from 'node:fs';
import { readdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { writeWhole } from '../../basics/write-whole.ts';
import type { Submissions } from '../../ports/submissions.ts';

/** A copy is named for its content's digest. The second ending is that of a draft which a kill left. */
const COPY = /^([\da-f]{24})\.md(?:\.[\da-f-]{36})?$/;

const copiesIn = (stateDir: string): string => join(stateDir, 'submissions');

/** Keeps what came in at a door, for the operator. Duplicates are told by the database, never by these files. */
export function keepCopy(stateDir: string, digest: string, text: string): Promise<void> {
  return writeWhole(join(copiesIn(stateDir), `${digest}.md`), text);
}

/** Deletes the copies made before that time, except those of tickets whose filing has not come to an end. */
export async function pruneCopies(
  stateDir: string,
  submissions: Pick<Submissions, 'unfiled'>,
  before: number,
): Promise<void> {
  const names = await readdir(copiesIn(stateDir)).catch(() => []);
  // After the listing: a ticket is claimed before its copy is written.
  const unfiled = new Set(await submissions.unfiled('content'));
  for (const name of names) {
    const digest = COPY.exec(name)?.[1];
    if (digest === undefined || unfiled.has(digest)) continue;
    const file = join(copiesIn(stateDir), name);
    const stats = lstatSync(file, { throwIfNoEntry: false });
    if (stats?.isFile() && stats.mtimeMs < before) await rm(file, { force: true });
  }
}
