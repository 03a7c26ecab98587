import { overriding } from '../../basics/overriding.ts';
import type { Alerts } from '../../ports/alerts.ts';
import type { Forge } from '../../ports/forge.ts';
import type { Repositories } from '../../ports/repository.ts';
import type { Tracker } from '../../ports/tracker.ts';

/** Throws unless the run is still this worker's. */
export type LeaseCheck = () => Promise<void>;

/** The members of a port that cannot wait for a check, since they return no promise. */
type Immediate<Port> = {
  [Name in keyof Port]-?: Port[Name] extends (...args: never[]) => Promise<unknown> ? never : Name;
}[keyof Port];

const CLONE_READS = ['url', 'acceptsPushes', 'clonePath', 'tip', 'fetched', 'fetch', 'peek'] as const;
const COMMIT_READS = ['commits', 'has', 'contains', 'mergeBase', 'treeOf'] as const;
const FILE_READS = ['changes', 'patch', 'files', 'paths', 'read'] as const;
/** These write, but only to this machine's clone. */
const OBJECT_WRITES = ['commit', 'scratch', 'merge', 'replay', 'overlay', 'edit'] as const;
const LOCAL_WRITES = [...OBJECT_WRITES, 'setTip', 'keepUnsaved', 'worktree'] as const;

/**
 * Checks the lease before every method but those listed, so a write that is added to a port is checked from the
 * start. A new member that returns no promise does not compile until it is listed.
 */
function checkedExcept<Port extends object, const Name extends keyof Port>(
  port: Port,
  check: LeaseCheck,
  unchecked: Name[] & (Immediate<Port> extends Name ? unknown : { unlisted: Exclude<Immediate<Port>, Name> }),
): Port {
  const listed = new Set<PropertyKey>(unchecked);
  return new Proxy(port, {
    get(_port, name): unknown {
      const member: unknown = Reflect.get(port, name);
      if (typeof member !== 'function') return member;
      if (listed.has(name) || name in Object.prototype) return member.bind(port);
      return (...args: unknown[]) => check().then((): unknown => member.apply(port, args));
    },
  });
}

export function leaseCheckedTracker(tracker: Tracker, check: LeaseCheck): Tracker {
  const reads = ['search', 'read', 'readAttachment', 'matchesQuery', 'hasProject'] as const;
  return checkedExcept(tracker, check, [...reads, 'attachmentBytes', 'neighbour', 'statusName', 'diagnose']);
}

export function leaseCheckedAlerts(alerts: Alerts, check: LeaseCheck): Alerts {
  return checkedExcept(alerts, check, []);
}

export function leaseCheckedForge(forge: Forge, check: LeaseCheck): Forge {
  const reads = ['pullRequestsFrom', 'pullRequest', 'checksOn', 'checkOutput', 'conversation'] as const;
  return overriding(
    checkedExcept(forge, check, [
      'pollsAreFree',
      'isBusy',
      'runsNoChecks',
      'rendersHtml',
      'repository',
      'gitCredentials',
    ]),
    {
      repository: (remote) =>
        checkedExcept(forge.repository(remote), check, [...reads, 'mayWrite', 'diagnose']),
    },
  );
}

export function leaseCheckedRepositories(repositories: Repositories, check: LeaseCheck): Repositories {
  const unchecked = [...CLONE_READS, ...COMMIT_READS, ...FILE_READS, ...LOCAL_WRITES];
  return overriding(checkedExcept(repositories, check, ['open']), {
    open: async (...where) => checkedExcept(await repositories.open(...where), check, unchecked),
  });
}
