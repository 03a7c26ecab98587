import { openStore } from '../../adapters/open-store.ts';
import { createTracker } from '../../adapters/trackers/create-tracker.ts';
import { dryStore, dryTracker } from '../../app/dry-run/dry-adapters.ts';
import { drySteps } from '../../app/dry-run/dry-steps.ts';
import { forecast } from '../../app/dry-run/forecast.ts';
import { withRealAddresses, withScratchState } from '../../app/dry-run/scratch-state.ts';
import { hostFor } from '../../app/host.ts';
import { createLog } from '../../app/logger.ts';
import { forgeFor, lazyRepositories, servicesFor } from '../../app/services.ts';
import { loadConfig, type LoadedConfig } from '../../config/load.ts';
import type { Config } from '../../config/schema.ts';
import { setupFor } from '../../flows/setup.ts';
import type { Forge } from '../../ports/forge.ts';
import type { Log } from '../../ports/log.ts';
import type { Store } from '../../ports/store.ts';
import { createRedactor } from '../../redaction/redactor.ts';
import { deliveriesIn } from '../../tickets/doors/deliveries.ts';
import { ticketFilesIn } from '../../tickets/doors/folder.ts';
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
  const lasting = { installation, signal, log, store, repositories: lazyRepositories(scratch, () => forge) };
  const forge: Forge = withRealAddresses(await forgeFor(scratch, lasting), scratchDir, stateDir);
  const host = await hostFor(scratch, installation, log);
  const services = await servicesFor(scratch, lasting, { tracker, forge, host });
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
