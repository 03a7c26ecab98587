import { withStore } from '../../adapters/open-store.ts';
import { loadConfig } from '../../config/load.ts';
import type { CommandRuntime } from '../runtime.ts';

export async function setPaused({ configFile, env }: CommandRuntime, paused: boolean): Promise<void> {
  const { config } = await loadConfig(configFile, env);
  await withStore(config, 'write', (store) => store.setPaused(paused));
}
