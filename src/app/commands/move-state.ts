import { existsSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { copyTables } from '../../adapters/fleet/copy-tables.ts';
import { openPostgresStore } from '../../adapters/fleet/postgres-store.ts';
import { requireSharedServices } from '../../adapters/fleet/requirements.ts';
import type { Database } from '../../adapters/fleet/tables.ts';
import { basesAt, UnpushedWork } from '../../adapters/fleet/unpushed-work.ts';
import { fileReceipts } from '../../adapters/store/file-receipts.ts';
import { databaseFile, lockStateDir, openSqliteStore } from '../../adapters/store/sqlite.ts';
import { digest } from '../../basics/digest.ts';
import { UsageError } from '../../basics/errors.ts';
import { loadConfig, type LoadedConfig } from '../../config/load.ts';
import { commitsOffBranch } from '../../flows/catalogue.ts';
import { treeIn } from '../../ports/receipt-tree.ts';
import type { Repositories } from '../../ports/repository.ts';
import type { Store } from '../../ports/store.ts';
import type { Run } from '../../run/run.ts';
import type { CommandRuntime } from '../runtime.ts';
import { lazyRepositories } from '../services.ts';

interface Source {
  loaded: LoadedConfig;
  store: Store;
  repositories: Repositories;
  signal: AbortSignal;
}

/** One transaction, so that a move that is cut short leaves nothing. Keeps the folder, and says how many runs moved. */
export async function moveToPostgres({ configFile, env, signal }: CommandRuntime): Promise<number> {
  const loaded = await loadConfig(configFile, env);
  const { store: target, stateDir } = loaded.config;
  if (target.kind !== 'postgres')
    throw new UsageError(
      `${loaded.file} names no database to move to. Add store: { kind: postgres, url: … }.`,
    );
  requireSharedServices(loaded.config);
  if (!existsSync(databaseFile(stateDir)))
    throw new UsageError(`There is no state in ${stateDir} to move. Check stateDir and --config.`);

  const opened: (() => unknown)[] = [lockStateDir(stateDir)];
  try {
    const store = await openSqliteStore(stateDir);
    opened.push(() => store.close());
    const postgres = await openPostgresStore(target);
    opened.push(() => postgres.close());
    const source = { loaded, store, repositories: lazyRepositories(loaded, () => null), signal };
    const runs = await store.runs();
    await postgres.db.transaction().execute(async (db) => {
      await copyTables(databaseFile(stateDir), db);
      for (const run of runs.filter(({ position }) => position.state !== 'finished'))
        await moveUnpushedWork(source, run, db);
    });
    return runs.length;
  } finally {
    for (const close of opened.toReversed()) await close();
  }
}

async function moveUnpushedWork(
  source: Source,
  { id, planning, build: { work } }: Run,
  db: Database,
): Promise<void> {
  const { loaded, store, repositories, signal } = source;
  const { config, env } = loaded;
  const { epoch } = await db
    .selectFrom('leases')
    .select('epoch')
    .where('run_id', '=', id)
    .executeTakeFirstOrThrow();
  const unpushed = new UnpushedWork(db, { runId: id, epoch });

  const trees: string[] = [];
  const folder = join(config.stateDir, 'receipts', digest(id));
  for (const callId of existsSync(folder) ? await readdir(folder) : []) {
    // A kill may have left the draft of one.
    if (callId.includes('.')) continue;
    const receipt = await fileReceipts(config.stateDir).find(id, callId);
    await unpushed.receipts.keep(id, callId, receipt);
    trees.push(...[treeIn(receipt)].filter((tree) => tree !== null));
  }

  const location = config.lanes[planning.lane ?? '']?.repo;
  if (!work || location === undefined) return;
  const repository = await repositories.open(location, signal);
  const holder = { repository, bases: basesAt(config, location), env, signal };
  const tip = await repository.tip(work.branch);
  // A run that was resumed from its ticket has no commits here until its next sync.
  if (tip === null) return;
  await unpushed.setTip(holder, work.branch, tip);
  for (const commit of [work.head, work.merging ?? work.head]) await unpushed.pack(holder, commit);
  for (const commit of await commitsOffBranch((name) => store.artefact(id, name))) {
    // Git may have collected one that was dropped long ago.
    if (await repository.contains(commit, work.cutFrom)) await unpushed.pack(holder, commit);
  }
  for (const tree of trees) await unpushed.packTree(holder, tree, tip);
}
