import { timeOf, type CheckState, type Model } from './model.ts';

export type JobState = CheckState | 'cancelled';
/** A job's name, state and log. */
export type JobResult = [name: string, state: JobState, log?: string];

export interface FakeJob {
  id: number;
  name: string;
  state: JobState;
  log: string;
}

/** A check suite. One of Actions is also a workflow run. */
export interface FakeSuite {
  id: number;
  commit: string;
  app: string;
  file: string;
  name: string;
  event: string;
  attempt: number;
  startedAt: string;
  /** Of every attempt, oldest first. */
  jobs: FakeJob[];
  /** Of the latest attempt. */
  current: FakeJob[];
  /** `queued`, or a conclusion that does not follow from the jobs. */
  outcome?: string;
}

export const ACTIONS = 'github-actions';
export const CONCLUSIONS = {
  pending: null,
  passed: 'success',
  failed: 'failure',
  skipped: 'skipped',
  cancelled: 'cancelled',
};

export function progressOf({ outcome, current }: FakeSuite) {
  if (outcome === 'queued') return { status: 'queued', conclusion: null };
  const worst = (['pending', 'failed', 'cancelled', 'passed'] as const).find((state) =>
    current.some((job) => job.state === state),
  );
  const conclusion = outcome ?? CONCLUSIONS[worst ?? 'skipped'];
  return { status: conclusion === null ? 'in_progress' : 'completed', conclusion };
}

/** Workflow runs and other apps' suites. Each name given to `setCheck` is the only job of a workflow of its own. */
export function fakeActions(model: Model) {
  const suites: FakeSuite[] = [];
  const jobsFrom = (results: JobResult[]) =>
    results.map(([name, state, log = '']) => ({ id: model.nextId(), name, state, log }));
  const suiteOf = (id: number, commit: string, jobs: FakeJob[], more: Partial<FakeSuite>): FakeSuite => ({
    id,
    commit,
    app: ACTIONS,
    file: 'ci.yml',
    name: 'CI',
    event: 'pull_request',
    attempt: 1,
    startedAt: timeOf(id),
    jobs,
    current: jobs,
    ...more,
  });

  const controls = {
    /** A new workflow run, or with `app` another app's suite. */
    runWorkflow: (commit: string, results: JobResult[], more: Partial<FakeSuite> = {}) => {
      const suite = suiteOf(model.nextId(), commit, jobsFrom(results), more);
      suites.push(suite);
      return suite;
    },
    /** A new attempt at those jobs. The others keep their results. */
    runAgain: (suite: FakeSuite, results: JobResult[], outcome?: string) => {
      const startedAt = timeOf(model.nextId());
      const added = jobsFrom(results);
      const kept = suite.current.filter(({ name }) => !added.some((job) => job.name === name));
      const jobs = [...suite.jobs, ...added];
      Object.assign(suite, {
        attempt: suite.attempt + 1,
        startedAt,
        outcome,
        jobs,
        current: [...kept, ...added],
      });
    },
  };

  const ofCheck = (check: ReturnType<Model['checksOn']>[number]) =>
    suiteOf(check.id, check.commit, [check], { file: `${check.name}.yml`, name: check.name });
  return {
    controls,
    /** Newest first. */
    suitesOn: (commit: string) =>
      [...model.checksOn(commit).map(ofCheck), ...suites.filter((one) => one.commit === commit)].toSorted(
        (a, b) => b.id - a.id,
      ),
    suite(id: number) {
      const check = model.check(id);
      return check ? ofCheck(check) : suites.find((one) => one.id === id);
    },
    job: (id: number) => model.check(id) ?? suites.flatMap(({ jobs }) => jobs).find((job) => job.id === id),
  };
}

export type FakeActions = ReturnType<typeof fakeActions>;
