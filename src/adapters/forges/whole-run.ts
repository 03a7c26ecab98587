import type { Check } from '../../ports/forge.ts';

/**
 * A workflow run or pipeline can fail before it has a job, be between two jobs, or have a job that the forge does not
 * list. It is then a check itself. Its success adds nothing, since all its jobs may have been skipped.
 */
export function unlessShownByJobs(whole: Check, jobs: Pick<Check, 'state'>[]): Check[] {
  const holdsUp = whole.state === 'failed' || whole.state === 'pending';
  return holdsUp && !jobs.some(({ state }) => state === whole.state) ? [whole] : [];
}
