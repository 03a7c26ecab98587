import { UsageError } from '../basics/errors.ts';
import { loadConfig } from '../config/load.ts';
import type { DaemonOptions } from './daemon.ts';
import type { CommandRuntime } from './runtime.ts';

export async function startDaemon(runtime: CommandRuntime, options: DaemonOptions): Promise<void> {
  const loaded = await loadConfig(runtime.configFile, runtime.env);
  const isWorker = loaded.config.store.kind === 'postgres';
  if (options.lanes && !isWorker)
    throw new UsageError('--lanes is for a worker of a fleet. Leave it out, or set store.kind to postgres.');
  // A fleet's worker is there to be busy, and saving memory costs it a quarter more CPU.
  if (!options.once && !isWorker) await runtime.favourMemory?.();
  // With the engine loaded before that tuning, an idle daemon often settles 10 MiB higher.
  await (await import('./daemon.ts')).runDaemon(runtime, loaded, options);
}
