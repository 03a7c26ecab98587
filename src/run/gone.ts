import { FROM_A_BACKUP } from './record.ts';
import type { Run } from './run.ts';

export function isGone({ goneWhile }: Pick<Run, 'goneWhile'>): boolean {
  return goneWhile !== null;
}

/**
 * A run whose ticket cannot be found is parked. Jira gives the same answer for a deleted ticket and for one that we may
 * no longer see, so the run must be able to go on: it forgets the revision, and any search that shows the ticket is news.
 */
export function asGone(run: Run): Run {
  if (isGone(run)) return run;
  return {
    ...run,
    goneWhile: run.state,
    state: run.state === 'finished' ? 'finished' : 'parked',
    trouble: null,
    seen: run.seen.revision === FROM_A_BACKUP ? run.seen : { ...run.seen, revision: '' },
  };
}

/** The run as it was before its ticket went missing. */
export function asFound(run: Run): Run {
  return { ...run, state: run.goneWhile ?? run.state, goneWhile: null };
}
