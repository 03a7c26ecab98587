import * as z from 'zod';
import type { Check } from '../../ports/forge.ts';
import type { Client } from '../http/client.ts';
import { Link, Words } from './answers.ts';

/** In milliseconds. NaN when the forge does not say, which is neither before nor after any time. */
const Moment = Words.transform(Date.parse);

/** What jobs, check runs, check suites and workflow runs have in common, on GitHub and Gitea. */
export const Progress = z.object({
  id: z.number().default(0),
  name: Words,
  status: Words,
  conclusion: Words,
  html_url: Link,
});
export type Progress = z.infer<typeof Progress>;

export const Job = Progress.extend({ started_at: Moment, completed_at: Moment });
export type Job = z.infer<typeof Job>;

export const WorkflowRun = Progress.extend({
  workflow_id: z.number().nullish(),
  path: Words,
  event: Words,
  check_suite_id: z.number().nullish(),
  run_attempt: z.number().nullish(),
  /** When its latest attempt began. */
  run_started_at: Moment,
});
export type WorkflowRun = z.infer<typeof WorkflowRun>;

const WorkflowRuns = z
  .object({ workflow_runs: z.array(WorkflowRun) })
  .transform((page) => page.workflow_runs);

/** Null when the forge refuses. */
export function readWorkflowRuns(
  client: Client,
  root: string,
  commit: string,
): Promise<WorkflowRun[] | null> {
  return client.listOrNull(`${root}/actions/runs`, WorkflowRuns, { head_sha: commit });
}

function heldBy({ status, conclusion }: Progress): Check['held'] {
  if (conclusion === 'cancelled' || conclusion === 'stale') return 'was cancelled';
  return status === 'waiting' || [status, conclusion].includes('action_required')
    ? 'waits for approval'
    : undefined;
}

export function stateOf(progress: Progress): Check['state'] {
  const { status, conclusion } = progress;
  if (status !== 'completed' || conclusion === '' || heldBy(progress)) return 'pending';
  if (conclusion === 'success') return 'passed';
  return conclusion === 'skipped' || conclusion === 'neutral' ? 'skipped' : 'failed';
}

export function checkOf(kind: 'run' | 'job' | 'workflow', progress: Progress): Check {
  const { id, name, html_url: url } = progress;
  return { id: `${kind}:${id}`, name, state: stateOf(progress), held: heldBy(progress), url };
}

export function isRunAgain({ run_attempt }: WorkflowRun): boolean {
  return (run_attempt ?? 1) > 1;
}

/** Never by its display name, which two files may share. Empty when it is not known. */
function workflowOf({ workflow_id, path, event, name }: WorkflowRun): string {
  // GitHub's own scans, such as CodeQL and Code Quality, share one workflow and differ only in name.
  return `${workflow_id ?? path}${event === 'dynamic' ? name : ''}`;
}

function replaces(newer: WorkflowRun, older: WorkflowRun): boolean {
  if (workflowOf(older) === '' || workflowOf(newer) !== workflowOf(older)) return false;
  const isRunAgainSince = isRunAgain(older) && older.run_started_at > newer.run_started_at;
  return newer.event === older.event && newer.id > older.id && !isRunAgainSince;
}

/** A newer run of the same workflow and event replaces an older one. Nothing else does. */
export function standingRuns(runs: WorkflowRun[]): WorkflowRun[] {
  return runs.filter((run) => !runs.some((other) => replaces(other, run)));
}
