/**
 * - `transient`: the service is down or throttling. Trying again later may work, and no ticket is at fault.
 * - `auth`: our credentials were refused. Nothing works until an operator fixes them, and no ticket is at fault.
 * - `permanent`: this request will be refused again.
 */
export type FaultKind = 'transient' | 'auth' | 'permanent';

export type Service = 'tracker' | 'forge' | 'git' | 'agent' | 'mail' | 'notices' | 'store';

/** A fault outside this process, classified by the adapter that met it. */
export class ServiceError extends Error {
  override readonly name = 'ServiceError';
  readonly service: Service;
  readonly kind: FaultKind;
  readonly retryAfterMs: number | undefined;

  constructor(
    service: Service,
    kind: FaultKind,
    message: string,
    options: { cause?: unknown; retryAfterMs?: number | undefined } = {},
  ) {
    super(message, { cause: options.cause });
    this.service = service;
    this.kind = kind;
    this.retryAfterMs = options.retryAfterMs;
  }
}

/** Our clone was damaged, and an empty one has taken its place. The work that met this can be done again at once. */
export class CloneReplaced extends ServiceError {
  constructor(dir: string) {
    super('store', 'transient', `The clone ${dir} was damaged or deleted, and has been made again.`);
  }
}

/** A commit that an earlier step made is no longer in our clone. */
export class CommitGone extends Error {
  override readonly name = 'CommitGone';
}

/** Bad arguments, config or input files. The message names the cause and the fix; the command exits 2. */
export class UsageError extends Error {
  override readonly name = 'UsageError';
}

/** Nothing is broken, but the work cannot go on now. It is tried again later, at no cost to the ticket. */
export class NotNow extends Error {
  override readonly name = 'NotNow';
}

export function isOutage(error: unknown): error is ServiceError {
  return error instanceof ServiceError && error.kind !== 'permanent';
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** A full or failing disk is no ticket's fault, whichever call meets it. */
export function diskFaultAsOutage(error: unknown): unknown {
  const code = error instanceof Error && 'code' in error ? error.code : null;
  if (typeof code !== 'string' || !/^E(NOSPC|DQUOT|FBIG|ROFS|IO|MFILE|NFILE)$/.test(code)) return error;
  const message = `The disk cannot be used (${messageOf(error)}). Check that it has room and is writable.`;
  return new ServiceError('store', 'transient', message, { cause: error });
}

/** For code that would otherwise report an error on the ticket. */
export function throwIfDiskFault(error: unknown): void {
  const fault = diskFaultAsOutage(error);
  if (fault instanceof ServiceError && fault.service === 'store') throw fault;
}

/** Lets code deep inside a step end it as `blocked`. */
export class Blocked extends Error {
  override readonly name = 'Blocked';
}
