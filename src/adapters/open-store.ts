import type { Config } from '../config/schema.ts';
import type { Store } from '../ports/store.ts';
import { requireSharedServices } from './fleet/requirements.ts';
import { openExistingStore, openSqliteStore } from './store/sqlite.ts';

/** The configured store, for a command that runs beside the daemon. To read, no state folder is made. */
export async function openStore(config: Config, purpose: 'read' | 'write'): Promise<Store> {
  if (config.store.kind === 'sqlite')
    return (purpose === 'read' ? openExistingStore : openSqliteStore)(config.stateDir);
  requireSharedServices(config);
  return (await import('./fleet/postgres-store.ts')).openPostgresStore(config.store);
}
