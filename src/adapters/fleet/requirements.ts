import { UsageError } from '../../basics/errors.ts';
import type { Config } from '../../config/schema.ts';

export function requireSharedServices(config: Config): void {
  for (const part of ['tracker', 'forge'] as const) {
    if (config[part].kind !== 'local') continue;
    throw new UsageError(
      `The local ${part} lives in one machine's state folder, so it cannot serve a fleet. Set ${part}.kind, or remove "store".`,
    );
  }
}

export function requireNodeForFleet(version: string): void {
  if (version.localeCompare('22.12', 'en', { numeric: true }) >= 0) return;
  throw new UsageError(
    `A worker on PostgreSQL needs Node 22.12 or later, for pg-boss, and this is Node ${version}. Upgrade Node, or remove "store" to use SQLite.`,
  );
}
