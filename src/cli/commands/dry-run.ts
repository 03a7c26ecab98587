import { openStore } from '../../adapters/open-store.ts';
import { createTracker } from '../../adapters/trackers/create-tracker.ts';
import { loadConfig, type LoadedConfig } from '../../config/load.ts';
import type { Config } from '../../config/schema.ts';
import type { Forge } from '../../core/forge.ts';
import type { Log } from '../../core/log.ts';
import type { Store } from '../../core/store.ts';
import { deliveriesIn } from '../../doors/deliveries.ts';
import { ticketFilesIn } from '../../doors/folder.ts';
import { dryStore, dryTracker } from '../../engine/dry-adapters.ts';
import { forecast } from '../../engine/forecast.ts';
import { drySteps } from '../../flows/dry-steps.ts';
import { setupFor } from '../../flows/setup.ts';
import { createRedactor } from '../../intake/redact.ts';
import { hostFor } from '../host.ts';
import { createLog } from '../logger.ts';
import { withRealAddresses, withScratchState } from '../scratch-state.ts';
import { forgeFor, lazyRepositories, servicesFor } from '../services.ts';
import { columns, EXIT, printable, type Terminal } from '../terminal.ts';

export async function dryRun(terminal: Terminal, configFile: string): Promise<number> {
  const loaded = await loadConfig(configFile, terminal.env);
  const { config } = loaded;
  const store = await openStore(config, 'read');
  try {
    const { picked, left } = await withScratchState(config.stateDir, (dir) =>
      forecastIn(dir, terminal, loaded, dryStore(store)),
    );
    const files = await filesAtTheDoors(config);
    const text = [
      picked.length === 0
        ? 'Nothing would be picked.\n'
        : `Would pick, in this order, ${config.concurrency} at a time:\n`,
      columns(picked.map(({ key, reason }, index) => [`  ${index + 1}.`, key, reason])),
      left.length === 0 ? '' : '\nWould not pick:\n',
      columns(left.map(({ key, reason }) => [`  ${key}`, reason])),
      files.length === 0 ? '' : '\nWould first try to file these, and then pick from them too:\n',
      ...files.map((file) => `  ${file}\n`),
    ];
    terminal.stdout.write(printable(text.join('')));
    return EXIT.ok;
  } finally {
    await store.close();
  }
}

async function forecastIn(
  scratchDir: string,
  terminal: Terminal,
  loaded: LoadedConfig,
  store: Store,
): ReturnType<typeof forecast> {
  const { installation, signal } = terminal;
  const { stateDir } = loaded.config;
  const log = withoutProgress(createLog(terminal, createRedactor(loaded.secrets)));
  const scratch: LoadedConfig = {
    ...loaded,
    config: { ...loaded.config, stateDir: scratchDir, sandbox: 'off' },
  };
  const tracker = dryTracker(await createTracker(loaded.config.tracker, { stateDir, log, signal }));
  const plant = { installation, signal, log, store, repositories: lazyRepositories(scratch, () => forge) };
  const forge: Forge = withRealAddresses(await forgeFor(scratch, plant), scratchDir, stateDir);
  const host = await hostFor(scratch, installation, log);
  const services = await servicesFor(scratch, plant, { tracker, forge, host });
  const setup = {
    ...setupFor(services, tracker, { send: async () => 'unconfigured' }),
    steps: drySteps(services),
  };
  const { receipts, clock } = services;
  return forecast({ setup: () => setup, store, receipts, clock, log, signal }, tracker);
}

/** The engine logs what it does, and here it does none of it. */
function withoutProgress(log: Log): Log {
  const silent = (): void => undefined;
  return { debug: silent, info: silent, warn: log.warn.bind(log), error: log.error.bind(log) };
}

async function filesAtTheDoors({ stateDir, doors }: Config): Promise<string[]> {
  const dropped = doors.folder === undefined ? [] : await ticketFilesIn(doors.folder);
  return [...(await deliveriesIn(stateDir)), ...dropped];
}
