import { existsSync } from 'node:fs';
import { chmod, cp, mkdir, readdir, rename } from 'node:fs/promises';
import { basename, join, resolve, sep } from 'node:path';
import { layOutGitDir, restoreConfig } from '../../adapters/git/clone.ts';
import { createGit } from '../../adapters/git/git-cli.ts';
import { copyDatabase, databaseFile, openDatabase } from '../../adapters/store/sqlite.ts';
import { messageOf, UsageError } from '../../basics/errors.ts';
import { loadConfig } from '../../config/load.ts';
import { FROM_A_BACKUP } from '../../run/record.ts';
import { changed, type Run } from '../../run/run.ts';
import type { CommandRuntime } from '../runtime.ts';

/** The rest of the state folder is either a database, a clone, or made again when needed. */
const PLAIN_FOLDERS = ['tickets', 'pull-requests', 'patches'];
const TICKETS = join('tickets', 'tickets.sqlite');
/** The tickets' database with its journal, and drafts that are about to be renamed. */
const NOT_PLAIN = /^tickets\.sqlite|\.[\da-f-]{36}$/;

/**
 * Writes a state folder that a daemon can start on. Whatever names something is copied before the thing it
 * names, so that work done meanwhile can only add to the copy. Gives its path.
 */
export async function backUpState(runtime: CommandRuntime, dir: string): Promise<string> {
  const { config, env } = await loadConfig(runtime.configFile, runtime.env);
  if (config.store.kind === 'postgres')
    throw new UsageError('All the state of a fleet is in PostgreSQL. Back it up with pg_dump.');
  const [from, to] = [config.stateDir, resolve(runtime.cwd, dir)];
  if (![databaseFile(from), join(from, TICKETS)].some((file) => existsSync(file)))
    throw new UsageError(`There is no state in ${from} to back up. Check stateDir and --config.`);
  await prepare(from, to);

  // It takes its name last, so that a backup that was cut short cannot be taken for a whole one.
  const database = `${databaseFile(to)}.partial`;
  copyDatabase(databaseFile(from), database);
  await mkdir(join(to, 'tickets'));
  copyDatabase(join(from, TICKETS), join(to, TICKETS));
  for (const folder of PLAIN_FOLDERS.filter((name) => existsSync(join(from, name)))) {
    const filter = (path: string): boolean => !NOT_PLAIN.test(basename(path));
    await cp(join(from, folder), join(to, folder), { recursive: true, preserveTimestamps: true, filter });
  }

  const heads = (await markUnfinished(database)).flatMap(({ build }) => build.work?.head ?? []);
  const clones = existsSync(join(from, 'repos')) ? await readdir(join(from, 'repos')) : [];
  for (const name of clones.filter((clone) => clone.endsWith('.git'))) {
    await mirror(join(from, 'repos', name), join(to, 'repos', name), heads, { ...runtime, env });
  }
  await rename(database, databaseFile(to));
  return to;
}

async function prepare(from: string, to: string): Promise<void> {
  if (`${to}${sep}`.startsWith(`${from}${sep}`))
    throw new UsageError(`${to} is inside the state folder. Name a folder outside ${from}.`);
  try {
    await mkdir(to, { recursive: true });
  } catch (cause) {
    throw new UsageError(`${to} cannot be made (${messageOf(cause)}). Name a new or empty folder.`);
  }
  if ((await readdir(to)).length > 0) throw new UsageError(`${to} is not empty. Name a new or empty folder.`);
  await chmod(to, 0o700);
}

/** Their tickets may have moved on by the time that the copy is used. */
async function markUnfinished(database: string): Promise<Run[]> {
  const store = await openDatabase(database);
  try {
    const runs = await store.runs(Number.MAX_SAFE_INTEGER);
    for (const run of runs) {
      const marked = changed(run, { position: { seen: { ...run.position.seen, revision: FROM_A_BACKUP } } });
      await store.commit(await store.claim(run.id), { run: marked });
    }
    return runs;
  } finally {
    await store.close();
  }
}

/** A fetch, unlike a copy of the files, is safe while git writes. A branch may have left a run's head behind by now. */
async function mirror(
  from: string,
  to: string,
  heads: string[],
  { env, signal }: { env: Record<string, string>; signal: AbortSignal },
): Promise<void> {
  const gitIn = (dir: string): ReturnType<typeof createGit> => createGit(env, { GIT_DIR: dir }, signal);
  const listed = await gitIn(from)(['cat-file', '--batch-check'], { input: `${heads.join('\n')}\n` });
  const held = listed.text.match(/^\w+(?= commit )/gm) ?? [];
  await layOutGitDir(to, 'unborn');
  await restoreConfig(to);
  await gitIn(to)(['fetch', '--no-auto-gc', '--no-write-fetch-head', '--', from, '+refs/*:refs/*', ...held]);
}
