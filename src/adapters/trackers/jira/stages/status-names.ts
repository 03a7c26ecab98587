import { Status } from '../../../../run/status.ts';
import type { JiraStatus } from '../api/wire.ts';

export function sameName(a: string | null | undefined, b: string): boolean {
  const folded = (name: string): string => name.normalize().trim().replaceAll(/\s+/g, ' ').toLowerCase();
  return typeof a === 'string' && folded(a) === folded(b);
}

function isCalled(status: JiraStatus, nameOrId: string): boolean {
  return (
    status.id === nameOrId || sameName(status.name, nameOrId) || sameName(status.untranslatedName, nameOrId)
  );
}

/** History keeps the name that a status had at the time, and an issue gives it translated, so the id is looked up too. */
export function statusMatcher(
  names: Record<Status, string>,
  known: ReadonlyMap<string, JiraStatus>,
): (status: JiraStatus) => Status | null {
  const match = (status: JiraStatus | undefined): Status | undefined =>
    status && Status.options.find((ours) => isCalled(status, names[ours]));
  return (status) => match(known.get(status.id ?? '')) ?? match(status) ?? null;
}

export function isFinished(status: JiraStatus, known: ReadonlyMap<string, JiraStatus>): boolean {
  return (status.statusCategory ?? known.get(status.id ?? '')?.statusCategory)?.key === 'done';
}

/** The stages that have no matching status. */
export function missingStatuses(statuses: JiraStatus[], names: Record<Status, string>): Status[] {
  return Status.options.filter((ours) => !statuses.some((status) => isCalled(status, names[ours])));
}
