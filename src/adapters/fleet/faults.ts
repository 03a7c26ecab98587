import pg from 'pg';
import { messageOf, ServiceError } from '../../basics/errors.ts';

/** SQLSTATE: bad data, a broken constraint, or bad SQL. These are our own faults, and waiting fixes none. */
const OUR_FAULT = /^(22|23|42(?!501))/;
/** SQLSTATE: a refused login, no such database, or a missing privilege. */
const REFUSED = /^(28|3D|42501)/;

/** Whatever else keeps the database from answering is an outage, and no ticket is to blame for it. */
export function explained(cause: unknown): unknown {
  if (cause instanceof ServiceError) return cause;
  const code = cause instanceof pg.DatabaseError ? (cause.code ?? '') : '';
  if (OUR_FAULT.test(code)) return cause;
  // A name with several addresses fails once for each, and the whole has no message.
  const reason = cause instanceof AggregateError ? cause.errors.map(messageOf).join('; ') : messageOf(cause);
  const [kind, fix] = REFUSED.test(code)
    ? (['auth', 'Check store.url, and that its user owns the database.'] as const)
    : (['transient', 'Check that it is running, and store.url.'] as const);
  return new ServiceError('store', kind, `PostgreSQL cannot be used (${reason}). ${fix}`, { cause });
}

export function throwExplained(cause: unknown): never {
  throw explained(cause);
}
