import { withStore } from '../../adapters/open-store.ts';
import type { LoadedConfig } from '../../config/load.ts';
import type { Config } from '../../config/schema.ts';
import { setupFor } from '../../flows/setup.ts';
import type { Forge } from '../../ports/forge.ts';
import type { Store } from '../../ports/store.ts';
import { deliveriesIn } from '../../tickets/doors/deliveries.ts';
import { ticketFilesIn } from '../../tickets/doors/folder.ts';
import { configure, trackerFor, type Configured } from '../configured.ts';
import { hostFor } from '../host.ts';
import type { CommandRuntime } from '../runtime.ts';
import { forgeFor, lazyRepositories, servicesFor } from '../services.ts';
import { SILENT_LOG } from '../../ports/log.ts';
import { dryStore, dryTracker } from './dry-adapters.ts';
import { drySteps } from './dry-steps.ts';
import { forecast } from './forecast.ts';
import { withRealAddresses, withScratchState } from './scratch-state.ts';

type Forecast = Awaited<ReturnType<typeof forecast>>;

/** What a daemon would pick now, and the files that it would first make tickets of. */
export async function previewRun(
  runtime: CommandRuntime,
): Promise<Forecast & { files: string[]; concurrency: number }> {
  const configured = await configure(runtime);
  const { config } = configured.loaded;
  const picks = await withStore(config, 'read', (store) =>
    withScratchState(config.stateDir, (dir) => forecastIn(dir, configured, dryStore(store))),
  );
  return { ...picks, files: await filesAtTheDoors(config), concurrency: config.concurrency };
}

async function forecastIn(scratchDir: string, configured: Configured, store: Store): Promise<Forecast> {
  const { loaded, installation, signal } = configured;
  const { stateDir } = loaded.config;
  // The engine logs what it does, and here it does none of it.
  const log = { ...SILENT_LOG, warn: configured.log.warn, error: configured.log.error };
  const scratch: LoadedConfig = {
    ...loaded,
    config: { ...loaded.config, stateDir: scratchDir, sandbox: 'off' },
  };
  const tracker = dryTracker(await trackerFor({ ...configured, log }));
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

async function filesAtTheDoors({ stateDir, doors }: Config): Promise<string[]> {
  const dropped = doors.folder === undefined ? [] : await ticketFilesIn(doors.folder);
  return [...(await deliveriesIn(stateDir)), ...dropped];
}
