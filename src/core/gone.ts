import { Run } from './run.ts';

/**
 * A run whose ticket cannot be found is parked. Jira gives the same answer for a deleted ticket and for one that
 * we may no longer see, so the run must be able to go on: its state is kept in the revision last seen, which
 * then equals no revision that a search can show.
 */
const GONE = /^gone while (\w+): (.*)$/s;

export function isGone({ seen }: Pick<Run, 'seen'>): boolean {
  return GONE.test(seen.revision);
}

export function asGone(run: Run): Run {
  if (isGone(run)) return run;
  return {
    ...run,
    state: run.state === 'finished' ? 'finished' : 'parked',
    trouble: null,
    seen: { ...run.seen, revision: `gone while ${run.state}: ${run.seen.revision}` },
  };
}

/** The run as it was before its ticket went missing. */
export function asFound(run: Run): Run {
  const [, state, revision] = GONE.exec(run.seen.revision) ?? [];
  if (revision === undefined) return run;
  return { ...run, state: Run.shape.state.parse(state), seen: { ...run.seen, revision } };
}
