import type { Workspace } from '../change.ts';
import { projectAt, recognisedIn, runnersFor } from '../runners/table.ts';
import { baseResultId, isDueAgain, storedBaseResult, type BaseResult } from './base-result.ts';
import { Executor, type CommandDeps, type Execution } from './executor.ts';
import { failureToSetUp } from './setup.ts';
import { hasFailed, rowIdOf } from './test-run.ts';

/** What runners say, as they fail, of a suite with no test in it. */
const EMPTY_SUITE =
  /\bno tests? (files? )?(were )?(found|ran)\b|^collected 0 items$|^Could not find '.*'$|^ERROR: file or directory not found/im;
/** For a command that gives no report: some test did run. */
const TESTS_RAN = /assert|^\s*(not )?ok\b|\b\d+ (tests? )?(fail|pass)|^FAIL|\b\d+ examples?\b/im;
/** The shell's codes for a program that is missing, or may not be run. */
const NOT_STARTED = [126, 127];

/**
 * Runs `setup` and the suite on a base commit, unless any ticket has. A result that is no pass is found out again
 * once it is `maxAgeMs` old, since the cause may have been the machine's.
 */
export function checkBase(
  deps: CommandDeps,
  workspace: Workspace,
  commit: string,
  maxAgeMs = Infinity,
): Promise<BaseResult> {
  const { bases, signal, clock } = deps;
  const id = baseResultId(deps, commit);
  return bases.inTurn(id, signal, async () => {
    const known = await storedBaseResult(deps, commit);
    const isOld = known && known.state !== 'sound' && clock.now() - known.at > maxAgeMs;
    if (known && !isOld && !isDueAgain(deps, known)) return known;
    const { state, last, failedTwice = [] } = await examine(deps, workspace, commit);
    const mayPass =
      state === 'broken' && (last.name === 'setup' || (await workspace.worktree.state()).gaps.length > 0);
    const result = {
      at: clock.now(),
      state,
      command: last.name,
      run: last,
      failedTwice,
      setbacks: mayPass ? (known?.setbacks ?? 0) + 1 : 0,
    };
    await bases.write(id, JSON.stringify(result));
    return result;
  });
}

async function examine(
  deps: CommandDeps,
  workspace: Workspace,
  commit: string,
): Promise<Pick<BaseResult, 'state'> & { last: Execution; failedTwice?: string[] }> {
  const project = await projectAt(workspace.repository, commit, deps.lane);
  const keeping = runnersFor(project, deps.lane).flatMap(({ keeps }) => keeps ?? []);
  const unready = await failureToSetUp(deps, workspace, commit, keeping);
  if (unready) return { state: 'broken', last: unready };

  const attempt = async (isAlone: boolean): Promise<Execution> => {
    const run = await new Executor(deps).runBuilt(workspace, {
      name: 'test',
      commit,
      label: 'the base',
      isAlone,
    });
    const isEmpty =
      run.name === 'test' && !run.timedOut && run.tests.length === 0 && EMPTY_SUITE.test(run.output);
    return isEmpty ? { ...run, passed: true } : run;
  };
  const first = await attempt(false);
  const isSettled =
    first.passed || NOT_STARTED.includes(first.exitCode ?? 0) || (first.timedOut && !first.wasShared);
  const last = isSettled ? first : await attempt(true);
  if (last.passed) return { state: 'sound', last };

  const isBlind = recognisedIn(project, deps.lane).length === 0;
  const hasRun =
    last.tests.some(({ result }) => result !== 'not loaded') ||
    (isBlind &&
      last.tests.length === 0 &&
      !NOT_STARTED.includes(last.exitCode ?? 0) &&
      TESTS_RAN.test(last.output));
  if (last.name !== 'test' || last.timedOut || !hasRun) return { state: 'broken', last };
  const before = new Set(first.tests.filter(hasFailed).map(rowIdOf));
  return {
    state: 'red',
    last,
    failedTwice: last.tests
      .filter(hasFailed)
      .map(rowIdOf)
      .filter((id) => before.has(id)),
  };
}
