import { existsSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { createGit } from '../../adapters/git/git-cli.ts';
import { GitHistory, Memos } from '../../adapters/git/history.ts';
import { operatorAt, type Operator } from '../../adapters/git/operator.ts';
import { withStore } from '../../adapters/open-store.ts';
import { writeWhole } from '../../basics/write-whole.ts';
import type { LoadedConfig } from '../../config/load.ts';
import type { LearnedChange } from '../../knowledge/learned/change.ts';
import { learnedDirOf, readAll } from '../../knowledge/learned/folder.ts';
import { nameOfRun, recordOf, RunRecord } from '../../learning/run-record.ts';
import type { History } from '../../ports/repository.ts';
import { redactFields } from '../../redaction/redact-outside.ts';
import type { Configured } from '../configured.ts';

const OUR_FIELDS = ['run', 'lane', 'mergedIn', 'verdicts', 'id', 'kind', 'at', 'path'];

export function saveChange({ file }: LoadedConfig, change: LearnedChange): Promise<void> {
  return save(join(learnedDirOf(file), 'changes'), change.id, change);
}

export function keptRecords({ file }: LoadedConfig): Promise<RunRecord[]> {
  return readAll(join(learnedDirOf(file), 'runs'), RunRecord);
}

/** Updates the record of every idle run that has built something, and returns all records. */
export async function recordRuns({ loaded, redact, signal }: Configured): Promise<RunRecord[]> {
  const records = new Map((await keptRecords(loaded)).map((record) => [record.run, record]));
  const clones = await clonesOf(loaded, signal);
  await withStore(loaded.config, 'read', async (store) => {
    for (const run of await store.runs()) {
      const { work } = run.build;
      if (!work || work.head === work.cutFrom || run.position.state === 'active') continue;
      const earlier = records.get(nameOfRun(run));
      if (earlier && earlier.mergedIn === run.release.pullRequest?.url) continue;
      const history = await holderOf(clones, work.head);
      const record = RunRecord.parse(
        redactFields(await recordOf(run, work, { store, history }, earlier), redact, OUR_FIELDS),
      );
      signal.throwIfAborted();
      if (!isDeepStrictEqual(record, earlier))
        await save(join(learnedDirOf(loaded.file), 'runs'), record.run, record);
      records.set(record.run, record);
    }
  });
  return [...records.values()];
}

/** Read in place. Opening a clone the daemon's way would clear the locks of a daemon that is running. */
async function clonesOf({ config, env }: LoadedConfig, signal: AbortSignal): Promise<History[]> {
  const repos = join(config.stateDir, 'repos');
  const dirs = existsSync(repos) ? (await readdir(repos)).map((name) => join(repos, name)) : [];
  const operator = (): Promise<Operator> => operatorAt(createGit(env, {}, signal), repos);
  return dirs.map(
    (dir) => new GitHistory(createGit(env, { GIT_DIR: dir }, signal), dir, new Memos(), operator),
  );
}

async function holderOf(clones: History[], commit: string): Promise<History | null> {
  for (const clone of clones) if (await clone.treeOf(commit).catch(() => null)) return clone;
  return null;
}

function save(dir: string, name: string, value: unknown): Promise<void> {
  return writeWhole(join(dir, `${name.replace(/[^\w-]/g, '-')}.json`), `${JSON.stringify(value, null, 2)}\n`);
}
