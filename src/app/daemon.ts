import { messageOf } from '../basics/errors.ts';
import type { LoadedConfig } from '../config/load.ts';
import { Daemon } from '../engine/daemon.ts';
import { Slots } from '../engine/slots.ts';
import { DAY_MS } from '../run/spend.ts';
import { takeWaiting, watchDoors } from './doors.ts';
import { stopIsOverdue, withInstance, type Instance } from './instance.ts';
import { prune } from './retention.ts';
import type { Runtime } from './runtime.ts';

/** The daemon of one machine, or a fleet's worker. */
type Runner = Pick<Daemon, 'run' | 'wake' | 'outlook'>;

export interface DaemonOptions {
  once: boolean;
  lanes?: string[];
  /** Starts the web server. It is called only when the config asks for one. */
  serve: (instance: Instance, daemon: Runner) => Promise<void>;
}

export async function runDaemon(
  runtime: Runtime,
  loaded: LoadedConfig,
  options: DaemonOptions,
): Promise<void> {
  const { once, lanes } = options;
  const { store: database } = loaded.config;
  const use = (instance: Instance, runner: Runner): Promise<void> => work(instance, runner, options);
  const working =
    database.kind === 'postgres'
      ? (await import('./fleet/start.ts')).withFleetWorker(runtime, loaded, { database, once, lanes }, use)
      : withInstance(runtime, loaded, (instance) =>
          use(instance, new Daemon(instance.engine, new Slots(instance.engine.setup), { once })),
        );
  await Promise.race([working, stopIsOverdue(runtime.signal)]);
}

async function work(instance: Instance, daemon: Runner, { once, serve }: DaemonOptions): Promise<void> {
  const { engine } = instance;
  await prune(instance);
  if (once) return takeWaiting(instance).then(() => daemon.run());
  const { config } = instance.assembly().loaded;
  if (config.http) await serve(instance, daemon);
  engine.log.info({ tracker: config.tracker.kind, lanes: Object.keys(config.lanes) }, 'started');
  await Promise.all([daemon.run(), reloadAndPrune(instance, daemon), watchDoors(instance, daemon)]);
  engine.log.info({}, 'stopped');
}

async function reloadAndPrune(instance: Instance, daemon: Runner): Promise<void> {
  const { clock, signal, log, setup } = instance.engine;
  let prunedAt = clock.now();
  while (!signal.aborted) {
    try {
      if (await instance.reload()) {
        log.info({}, 'config reloaded');
        daemon.wake({ sweep: true });
      }
    } catch (error) {
      log.error({ reason: messageOf(error) }, 'config not reloaded; the last good one stays');
    }
    if (clock.now() - prunedAt >= DAY_MS) {
      prunedAt = clock.now();
      await prune(instance).catch((error: unknown) =>
        log.warn({ reason: messageOf(error) }, 'old logs not pruned'),
      );
    }
    await clock.sleep(Math.min(setup().pollIntervalMs, 2000), signal);
  }
}
