import { Blocked } from '../basics/errors.ts';
import type { Config, Lane } from '../config/schema.ts';
import type { Clock } from '../ports/clock.ts';
import type { Forge, ForgeRepository } from '../ports/forge.ts';
import type { Repositories, Repository, Worktree } from '../ports/repository.ts';
import type { Store } from '../ports/store.ts';
import type { Tracker } from '../ports/tracker.ts';
import type { Redact } from '../redaction/redact-all.ts';
import type { Work } from '../run/parts/build.ts';
import type { Run } from '../run/run.ts';

/** One run, and the repository and forge where its work lives. */
export interface RunContext {
  run: Run;
  config: Config;
  tracker: Pick<
    Tracker,
    'read' | 'readAttachment' | 'attachmentBytes' | 'neighbour' | 'hasProject' | 'statusName'
  >;
  forge: Forge;
  repositories: Repositories;
  /** For reading other tickets' runs, and for taking turns with them. */
  store: Pick<Store, 'run' | 'runByKey' | 'runsOn' | 'withLock'>;
  redact: Redact;
  clock: Clock;
  signal: AbortSignal;
}

export function laneIn({ config, run }: Pick<RunContext, 'config' | 'run'>): Lane {
  return configuredLane(config, run.planning.lane ?? '');
}

export function configuredLane(config: Config, name: string): Lane {
  const lane = Object.hasOwn(config.lanes, name) ? config.lanes[name] : undefined;
  if (lane) return lane;
  throw new Blocked(`The lane "${name}" is not in the config. Restore it, or label the ticket with another.`);
}

export function workIn({ build: { work } }: Run): Work {
  if (!work) throw new Blocked('This ticket has no branch yet.');
  return work;
}

export function repositoryIn(context: RunContext): Promise<Repository> {
  const { repo, base } = laneIn(context);
  return context.repositories.open(repo, context.signal, base);
}

export function forgeIn(context: RunContext, { url }: Repository): ForgeRepository {
  return context.forge.repository({ url, forgeRepo: laneIn(context).forgeRepo ?? null });
}

export function mayPush({ config }: RunContext, { acceptsPushes }: Repository): boolean {
  return config.publish !== 'local' && acceptsPushes;
}

export function worktreeOf(repository: Repository, run: Run, purpose = ''): Worktree {
  const key = (run.keys[0] ?? run.key).replace(/[^\w-]/g, '-');
  return repository.worktree(
    purpose === '' ? key : `${key}.${purpose}`,
    run.build.work?.branch ?? `lanekeeper/${key}`,
  );
}
