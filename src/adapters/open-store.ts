import type { Config } from '../config/schema.ts';
import type { Store } from '../ports/store.ts';
import { requireSharedServices } from './fleet/requirements.ts';
import { openExistingStore, openSqliteStore } from './store/sqlite.ts';

type Purpose = 'read' | 'write';

/** The configured store, for a command that runs beside the daemon. To read, no state folder is made. */
export async function withStore<T>(
  config: Config,
  purpose: Purpose,
  use: (store: Store) => Promise<T>,
): Promise<T> {
  const store = await openStore(config, purpose);
  return use(store).finally(() => store.close());
}

async function openStore(config: Config, purpose: Purpose): Promise<Store> {
  if (config.store.kind === 'sqlite')
    return (purpose === 'read' ? openExistingStore : openSqliteStore)(config.stateDir);
  requireSharedServices(config);
  return (await import('./fleet/postgres-store.ts')).openPostgresStore(config.store);
}
