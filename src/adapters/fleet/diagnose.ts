import { UsageError } from '../../basics/errors.ts';
import type { Config } from '../../config/schema.ts';
import type { PostgresConfig } from '../../config/store.ts';
import { requireNodeForFleet, requireSharedServices } from './requirements.ts';
import { Session } from './session.ts';

/** Writes nothing. Gives the server's version, or throws what would stop a worker. */
export async function examineDatabase(config: Config, database: PostgresConfig): Promise<string> {
  requireSharedServices(config);
  const { rows } = await Session.during(database, (session) =>
    session.executeSql(
      `select current_setting('server_version') as version,
              has_database_privilege(current_database(), 'create') and has_schema_privilege('public', 'create') as allowed`,
    ),
  );
  if (rows[0]?.allowed !== true)
    throw new UsageError("The user in store.url cannot create tables. Make it the database's owner.");
  requireNodeForFleet(process.versions.node);
  return `PostgreSQL ${String(rows[0].version)}`;
}
