import { loadConfig } from '../../config/load.ts';
import { messageOf, UsageError } from '../../core/errors.ts';
import { DAY_MS } from '../../core/spend.ts';
import { Daemon } from '../../engine/daemon.ts';
import { Slots } from '../../engine/slots.ts';
import { takeWaiting, watchDoors } from '../doors.ts';
import { prune } from '../retention.ts';
import { stopIsOverdue, withStation, type Station } from '../station.ts';
import { EXIT, type Terminal } from '../terminal.ts';

/** The daemon of one machine, or a fleet's worker. */
type Runner = Pick<Daemon, 'run' | 'wake' | 'outlook'>;

export async function run(
  terminal: Terminal,
  configFile: string,
  { once, lanes }: { once: boolean; lanes?: string[] },
): Promise<number> {
  const loaded = await loadConfig(configFile, terminal.env);
  const { store: database } = loaded.config;
  if (lanes && database.kind !== 'postgres')
    throw new UsageError('--lanes is for a worker of a fleet. Leave it out, or set store.kind to postgres.');
  // A fleet's worker is there to be busy, and saving memory costs it a quarter more CPU.
  if (!once && database.kind !== 'postgres') await terminal.favourMemory?.();
  const use = (station: Station, runner: Runner): Promise<void> => work(station, runner, { once });
  const working =
    database.kind === 'postgres'
      ? (await import('../fleet.ts')).withFleetWorker(terminal, loaded, { database, once, lanes }, use)
      : withStation(terminal, loaded, (station) =>
          use(station, new Daemon(station.engine, new Slots(station.engine.setup), { once })),
        );
  await Promise.race([working, stopIsOverdue(terminal.signal)]);
  return EXIT.ok;
}

async function work(station: Station, daemon: Runner, { once }: { once: boolean }): Promise<void> {
  const { engine } = station;
  await prune(station);
  if (once) return takeWaiting(station).then(() => daemon.run());
  const { config } = station.assembly().loaded;
  if (config.http) await (await import('../../web/serve.ts')).serve(station, daemon);
  engine.log.info({ tracker: config.tracker.kind, lanes: Object.keys(config.lanes) }, 'started');
  await Promise.all([daemon.run(), keepHouse(station, daemon), watchDoors(station, daemon)]);
  engine.log.info({}, 'stopped');
}

async function keepHouse(station: Station, daemon: Runner): Promise<void> {
  const { clock, signal, log, setup } = station.engine;
  let prunedAt = clock.now();
  while (!signal.aborted) {
    try {
      if (await station.reload()) {
        log.info({}, 'config reloaded');
        daemon.wake({ sweep: true });
      }
    } catch (error) {
      log.error({ reason: messageOf(error) }, 'config not reloaded; the last good one stays');
    }
    if (clock.now() - prunedAt >= DAY_MS) {
      prunedAt = clock.now();
      await prune(station).catch((error: unknown) =>
        log.warn({ reason: messageOf(error) }, 'old logs not pruned'),
      );
    }
    await clock.sleep(Math.min(setup().pollIntervalMs, 2000), signal);
  }
}
