import { isRunAgain, stateOf, type Job, type WorkflowRun } from '../workflow-runs.ts';

/** Until a new attempt reaches a job, GitHub still lists that job's old failure. */
function awaitsNewAttempt(job: Job, run: WorkflowRun): boolean {
  const isOfThisAttempt = job.completed_at > run.run_started_at;
  return isRunAgain(run) && stateOf(run) === 'pending' && stateOf(job) === 'failed' && !isOfThisAttempt;
}

/**
 * The jobs of one workflow run that still count. Two with the same name may be separate jobs or a re-run. If separate
 * jobs are mistaken for a re-run, the run's own conclusion still shows the failure.
 */
export function standingJobs(jobs: Job[], run: WorkflowRun | undefined): Job[] {
  const repeats = (later: Job, earlier: Job): boolean => {
    if (later.name !== earlier.name || later.id <= earlier.id) return false;
    return run === undefined ? later.started_at >= earlier.completed_at : run.run_attempt !== 1;
  };
  return jobs.filter(
    (job) => !jobs.some((other) => repeats(other, job)) && !(run && awaitsNewAttempt(job, run)),
  );
}
