import { FROM_A_BACKUP } from './record.ts';
import { changed, type Run } from './run.ts';

export function isGone(run: Run): boolean {
  return run.position.goneWhile !== null;
}

/**
 * A run whose ticket cannot be found is parked. Jira gives the same answer for a deleted ticket and for one that we may
 * no longer see, so the run must be able to continue: it forgets the revision, so any search that finds the ticket
 * counts as a change.
 */
export function asGone(run: Run): Run {
  if (isGone(run)) return run;
  const { state, seen } = run.position;
  return changed(run, {
    position: {
      goneWhile: state,
      state: state === 'finished' ? 'finished' : 'parked',
      trouble: null,
      seen: seen.revision === FROM_A_BACKUP ? seen : { ...seen, revision: '' },
    },
  });
}

/** The run as it was before its ticket went missing. */
export function asFound(run: Run): Run {
  const { goneWhile, state } = run.position;
  return changed(run, { position: { state: goneWhile ?? state, goneWhile: null } });
}
