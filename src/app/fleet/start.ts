import pRetry from 'p-retry';
import { openPostgresStore } from '../../adapters/fleet/postgres-store.ts';
import { requireNodeForFleet, requireSharedServices } from '../../adapters/fleet/requirements.ts';
import { beatMs } from '../../adapters/fleet/session.ts';
import { lockStateDir } from '../../adapters/store/sqlite.ts';
import { ServiceError, UsageError } from '../../basics/errors.ts';
import type { LoadedConfig } from '../../config/load.ts';
import type { PostgresConfig } from '../../config/store.ts';
import { createRedactor } from '../../redaction/redactor.ts';
import { withInstanceOn, type Instance } from '../instance.ts';
import { createLog } from '../logger.ts';
import type { Runtime } from '../runtime.ts';
import type { FleetWorker } from './worker.ts';

/** An instance on the fleet's database, and the worker that stands in for its daemon. */
export async function withFleetWorker(
  runtime: Runtime,
  loaded: LoadedConfig,
  options: { database: PostgresConfig; once: boolean; lanes: string[] | undefined },
  use: (instance: Instance, worker: FleetWorker) => Promise<void>,
): Promise<void> {
  const { database, once } = options;
  const lanes = options.lanes ? lanesIn(loaded, options.lanes) : null;
  if (once && lanes)
    throw new UsageError('--once waits for every lane, so it cannot go with --lanes. Leave one of them out.');
  requireSharedServices(loaded.config);
  requireNodeForFleet(process.versions.node);
  const { Queue } = await import('../../adapters/fleet/queue.ts');
  const { FleetWorker } = await import('./worker.ts');

  const log = createLog(runtime, createRedactor(loaded.secrets));
  const patiently = <T>(open: () => Promise<T>): Promise<T> =>
    pRetry(open, {
      retries: once ? 0 : Infinity,
      maxTimeout: beatMs(database),
      signal: runtime.signal,
      shouldRetry({ error }) {
        const isAway = error instanceof ServiceError && error.kind === 'transient';
        if (isAway) log.error({ reason: error.message }, 'waiting for the database');
        return isAway;
      },
    });

  const opened: (() => unknown)[] = [lockStateDir(loaded.config.stateDir)];
  try {
    const store = await patiently(() => openPostgresStore(database));
    opened.push(() => store.close());
    const queue = await patiently(() => Queue.start(store, log));
    opened.push(() => queue.stop());
    await withInstanceOn(store, runtime, loaded, (instance) =>
      use(instance, new FleetWorker({ instance, store, queue }, { once, lanes })),
    );
  } catch (error) {
    if (!runtime.signal.aborted) throw error;
  } finally {
    for (const close of opened.toReversed()) await close();
  }
}

/** Names may be parted by spaces or commas. */
function lanesIn({ config, file }: LoadedConfig, given: string[]): string[] {
  const known = Object.keys(config.lanes);
  const names = given.flatMap((list) => list.split(',')).map((name) => name.trim());
  const unknown = names.find((name) => !known.includes(name));
  if (unknown !== undefined)
    throw new UsageError(`--lanes: ${file} has no lane "${unknown}". Its lanes are ${known.join(', ')}.`);
  return names;
}
