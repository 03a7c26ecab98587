import { once, setMaxListeners } from 'node:events';
import { existsSync, readdirSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { requireSharedServices } from '../adapters/fleet/requirements.ts';
import { fileReceipts } from '../adapters/store/file-receipts.ts';
import { databaseFile, lockFile, lockStateDir, openSqliteStore } from '../adapters/store/sqlite.ts';
import { systemClock } from '../adapters/system-clock.ts';
import { messageOf, UsageError } from '../basics/errors.ts';
import { loadConfig, type LoadedConfig } from '../config/load.ts';
import type { Engine } from '../engine/setup.ts';
import type { Log } from '../ports/log.ts';
import type { Store } from '../ports/store.ts';
import { createRedactor } from '../redaction/redactor.ts';
import { assemble, type Assembly } from './assembly.ts';
import { createLog } from './logger.ts';
import { configRevision } from './reload.ts';
import type { Runtime } from './runtime.ts';
import { lazyRepositories } from './services.ts';
import { watchState } from './state-watch.ts';
import { requiringStateDir } from './state-writers.ts';

/** Service managers kill ten seconds after they ask. Agents and commands are ended well within this. */
const STOP_WITHIN_MS = 7000;

/** An engine on a state folder that it has to itself. */
export interface Instance {
  engine: Engine;
  assembly: () => Assembly;
  /** True when a changed config was taken up. Throws for a bad one, once, and keeps the last good one. */
  reload(): Promise<boolean>;
  /** Why the config as it is saved now was not taken up, or null if it was. */
  configProblem: () => string | null;
}

export async function withInstance<T>(
  runtime: Runtime,
  loaded: LoadedConfig,
  use: (instance: Instance) => Promise<T>,
  ownLog?: Log,
): Promise<T> {
  const unlock = lockStateDir(loaded.config.stateDir);
  try {
    const store = await openSqliteStore(loaded.config.stateDir);
    return await withInstanceOn(store, runtime, loaded, use, ownLog).finally(() => store.close());
  } finally {
    unlock();
  }
}

/**
 * The caller holds the state folder's lock, and closes the store. If the folder is lost, the instance stops as it
 * does on SIGTERM, and the cause is thrown: its lock no longer keeps a second daemon out.
 */
export async function withInstanceOn<T>(
  store: Store,
  runtime: Runtime,
  loaded: LoadedConfig,
  use: (instance: Instance) => Promise<T>,
  ownLog?: Log,
): Promise<T> {
  const { stateDir, store: database } = loaded.config;
  const heldFiles = [...(database.kind === 'sqlite' ? [databaseFile(stateDir)] : []), lockFile(stateDir)];
  const state = watchState(stateDir, heldFiles);
  const signal = AbortSignal.any([runtime.signal, state.lost]);
  setMaxListeners(0, signal);
  const working = instanceOn(store, { ...runtime, signal }, loaded, state.require, ownLog).then(use);
  try {
    await Promise.race([working, stopIsOverdue(state.lost)]);
  } finally {
    state.close();
    // Whatever else went wrong meanwhile followed from the loss.
    state.require();
  }
  return working;
}

/** A call that cannot be cancelled, such as mail, is left behind. That is as safe as a crash. */
export async function stopIsOverdue(signal: AbortSignal): Promise<void> {
  if (!signal.aborted) await once(signal, 'abort');
  await sleep(STOP_WITHIN_MS, undefined, { ref: false });
}

async function instanceOn(
  store: Store,
  runtime: Runtime,
  loaded: LoadedConfig,
  requireStateDir: () => void,
  ownLog?: Log,
): Promise<Instance> {
  const { installation, signal } = runtime;
  const { stateDir } = loaded.config;
  let revision = configRevision(loaded);
  let redact = createRedactor(loaded.secrets);
  let assembly: Assembly;
  let configProblem: string | null = null;
  const log = ownLog ?? createLog(runtime, (text, ours) => redact(text, ours));

  const lasting = {
    installation,
    signal,
    log,
    store,
    repositories: lazyRepositories(loaded, () => assembly.services.forge, { log, requireStateDir }),
  };
  assembly = requiringStateDir(await assemble(loaded, lasting, null), requireStateDir);
  await takeOver(assembly, log);
  return {
    engine: {
      setup: () => assembly.setup,
      store: assembly.monitor.countingFaults(store),
      receipts: fileReceipts(stateDir),
      clock: systemClock,
      log,
      signal,
    },
    assembly: () => assembly,
    configProblem: () => configProblem,
    async reload() {
      const latest = configRevision(assembly.loaded);
      if (latest === revision) return false;
      revision = latest;
      try {
        assembly = await reassembled();
      } catch (error) {
        configProblem = redact(messageOf(error));
        throw error;
      }
      configProblem = null;
      redact = assembly.services.redact;
      return true;
    },
  };

  async function reassembled(): Promise<Assembly> {
    const next = await loadConfig(loaded.file, runtime.env);
    for (const key of ['stateDir', 'store'] as const) {
      if (!isDeepStrictEqual(next.config[key], loaded.config[key]))
        throw new UsageError(`${loaded.file}: ${key} cannot change while running. Restart to use it.`);
    }
    if (next.config.store.kind === 'postgres') requireSharedServices(next.config);
    // Steps that are running still hold the old credentials.
    const secrets = [...new Set([...assembly.loaded.secrets, ...next.secrets])];
    return requiringStateDir(await assemble({ ...next, secrets }, lasting, assembly), requireStateDir);
  }
}

/** Ends what a killed daemon left running, before anything else touches its worktrees. */
async function takeOver({ host }: Assembly, log: Log): Promise<void> {
  if (!existsSync(host.processDir) || readdirSync(host.processDir).length === 0) return;
  const ended = await (await import('../adapters/process/orphans.ts')).endOrphans(host);
  if (ended > 0) log.warn({ processes: ended }, 'ended what an earlier daemon left running');
}
