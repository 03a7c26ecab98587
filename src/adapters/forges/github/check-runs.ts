import * as z from 'zod';
import type { Check } from '../../../ports/forge.ts';
import type { Client } from '../../http/client.ts';
import { latestBy, Words } from '../answers.ts';
import { unlessShownByJobs } from '../whole-run.ts';
import { checkOf, Job, Progress, readWorkflowRuns, standingRuns, WorkflowRun } from '../workflow-runs.ts';
import { standingJobs } from './standing-jobs.ts';

const ACTIONS = 'github-actions';
const App = z.object({ slug: Words }).nullish();

const CheckRun = Job.extend({
  app: App,
  check_suite: z.object({ id: z.number() }).nullish(),
  output: z.object({ title: Words, summary: Words, text: Words }).nullish(),
});
type CheckRun = z.infer<typeof CheckRun>;

const CheckRuns = z.object({ check_runs: z.array(CheckRun) }).transform((page) => page.check_runs);
const Jobs = z.object({ jobs: z.array(Job) }).transform((page) => page.jobs);

/**
 * Each suite of Actions is a run of a workflow that it does not name. Other apps' suites say nothing: GitHub makes one
 * for every installed app, and it stays queued if the app has no work to do.
 */
const SuitesAsRuns = z
  .object({ check_suites: z.array(Progress.extend({ app: App })) })
  .transform(({ check_suites }) =>
    check_suites
      .filter(({ app }) => app?.slug === ACTIONS)
      .map((suite) => WorkflowRun.parse({ ...suite, name: 'GitHub Actions', check_suite_id: suite.id })),
  );

/** A placeholder for checks that we cannot read, so that the others alone never count as green. */
const UNREADABLE: Check = {
  id: 'unreadable',
  name: 'check runs (the token may read neither Checks nor Actions)',
  state: 'pending',
  url: null,
};

export function readCheckRuns(client: Client, root: string, commit: string): Promise<CheckRun[] | null> {
  return client.listOrNull(`${root}/commits/${commit}/check-runs`, CheckRuns);
}

export function readJobs(client: Client, root: string, runId: number): Promise<Job[] | null> {
  return client.listOrNull(`${root}/actions/runs/${runId}/jobs`, Jobs);
}

function checksOfRun(run: WorkflowRun, kind: 'run' | 'job', jobs: Job[]): Check[] {
  const checks = standingJobs(jobs, run).map((job) => checkOf(kind, job));
  return [...checks, ...unlessShownByJobs(checkOf('workflow', run), checks)];
}

/** Only its suite ties a check run to a workflow run, and a name means something only within one suite. */
function checksOfSuites(checkRuns: CheckRun[], runs: WorkflowRun[]): Check[] {
  const isOf = (run: WorkflowRun, { check_suite }: CheckRun): boolean =>
    typeof run.check_suite_id === 'number' && check_suite?.id === run.check_suite_id;
  const ofWorkflows = standingRuns(runs).flatMap((run) => {
    const jobs = checkRuns.filter((one) => isOf(run, one));
    return checksOfRun(run, 'run', jobs);
  });

  const suiteOf = ({ app, check_suite }: CheckRun): string => `${app?.slug} ${check_suite?.id}`;
  const others = checkRuns.filter((one) => !runs.some((run) => isOf(run, one)));
  const ofOthers = [...new Set(others.map(suiteOf))].flatMap((key) => {
    const suite = others.filter((one) => suiteOf(one) === key);
    const isActions = suite.some(({ app }) => app?.slug === ACTIONS);
    return isActions ? standingJobs(suite, undefined) : latestBy(suite, ({ name }) => name);
  });
  return [...ofWorkflows, ...ofOthers.map((one) => checkOf('run', one))];
}

export async function checkRunsOn(client: Client, root: string, commit: string): Promise<Check[]> {
  // Runs are read before their jobs, so that a run that has ended is never paired with unfinished jobs.
  const runs = await readWorkflowRuns(client, root, commit);
  const suitesPath = `${root}/commits/${commit}/check-suites`;
  const runsOrSuites = runs ?? (await client.listOrNull(suitesPath, SuitesAsRuns)) ?? [];
  const checkRuns = await readCheckRuns(client, root, commit);
  if (checkRuns !== null) return checksOfSuites(checkRuns, runsOrSuites);
  if (runs === null) return [UNREADABLE];

  // Fine-grained tokens cannot read check runs, but can read the Actions jobs behind most of them.
  const checks: Check[] = [];
  for (const run of standingRuns(runs)) {
    const jobs = await readJobs(client, root, run.id);
    checks.push(...checksOfRun(run, 'job', jobs ?? []), ...(jobs === null ? [UNREADABLE] : []));
  }
  return checks;
}
