import * as z from 'zod';
import { Duration, Text } from './values.ts';

/** The shortest heartbeat that pg-boss takes. */
const SHORTEST_LEASE_MS = 10_000;

const Sqlite = z.strictObject({
  kind: z.literal('sqlite').describe('A file in `stateDir`, for one machine'),
});

const Postgres = z.strictObject({
  kind: z.literal('postgres').describe('A database that several workers share'),
  url: Text.pipe(
    z.url({
      protocol: /^postgres(ql)?$/,
      error: 'must be a URL such as postgres://user:password@host:5432/lanekeeper',
    }),
  ).describe('The database URL, including any credentials; treated as a secret'),
  lease: Duration.refine((ms) => ms >= SHORTEST_LEASE_MS, 'must be 10s or more')
    .prefault('30s')
    .describe('How long a worker may be unresponsive before others take over its tickets'),
});
export type PostgresConfig = z.infer<typeof Postgres>;

export const StoreConfig = z.discriminatedUnion('kind', [Sqlite, Postgres]);
export type StoreConfig = z.infer<typeof StoreConfig>;

/** The URL, and a password that it gives as a parameter. */
export function credentialsOfStore(store: StoreConfig): string[] {
  if (store.kind === 'sqlite') return [];
  return [store.url, ...new URL(store.url).searchParams.getAll('password').filter(Boolean)];
}
