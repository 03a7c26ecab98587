import type { Lane } from '../../config/schema.ts';
import type { History } from '../../ports/repository.ts';
import { fullName } from '../proof/test-names.ts';
import { projectAt } from '../runners/table.ts';
import type { BaseResult } from './base-result.ts';
import { hasFailed, rowIdOf, type TestRun } from './test-run.ts';
import { runsToItsEnd } from './whole-command.ts';

const MOST_KNOWN = 20;

/** A failed run of one of the lane's commands. */
interface Failed {
  history: History;
  commit: string;
  lane: Lane;
  line: string;
  run: TestRun;
}

/** Why its failed tests cannot be set aside as known, or null if they are all that is wrong with it. */
export async function objectionToKnown({ history, commit, lane, line, run }: Failed): Promise<string | null> {
  const failed = run.tests.filter(hasFailed);
  if (lane.knownFailures === 'wait') return 'the lane has `knownFailures: wait`';
  if (failed.length === 0 || run.tests.some(({ result }) => result === 'not loaded'))
    return 'not every failure is a named test';
  if (failed.length > MOST_KNOWN) return `more than ${MOST_KNOWN} tests fail`;
  if (run.timedOut || run.isCutShort) return 'the run ended early, or failed for more than its tests';
  if (await runsToItsEnd(line, lane.env, await projectAt(history, commit, lane))) return null;
  return 'a failing test may keep a part of the command from running';
}

/** Why work on that red base cannot go on, or null if its failures are known ones. */
export async function objectionToBase(
  history: History,
  commit: string,
  lane: Lane,
  base: BaseResult,
): Promise<string | null> {
  const objection = await objectionToKnown({
    history,
    commit,
    lane,
    line: lane.commands.test,
    run: base.run,
  });
  return objection ?? (base.failedTwice.length === 0 ? 'other tests fail in each run' : null);
}

/** Two tests can have the same name, so each known failure excuses only one. */
export function failsOnlyAsKnown({ tests }: TestRun, { failedTwice }: BaseResult): boolean {
  const left = [...failedTwice];
  return tests
    .filter(hasFailed)
    .map(rowIdOf)
    .every((id) => left.includes(id) && left.splice(left.indexOf(id), 1).length > 0);
}

export function failuresIn({ tests }: Pick<TestRun, 'tests'>): string[] {
  return tests.filter(hasFailed).map((test) => `${fullName(test)}${test.row && ` ${test.row}`}`);
}
