import { hasFailed, idOf, passingIn, type TestRun } from '../commands/test-run.ts';
import type { TestResult } from '../runners/runner.ts';
import type { Grounds } from './grounds.ts';
import { redRunOf } from './red-run.ts';
import { isWrittenAs } from './test-names.ts';

export interface Missing {
  test: TestResult;
  what: 'no longer runs' | 'is now skipped' | 'now fails, though the command passes';
}

/** The tests that passed on the base, and now neither pass nor have a successor. */
export async function missingTests(grounds: Grounds, onBase: TestRun): Promise<Missing[]> {
  const { edits, green, changes } = grounds;
  const [earlier, now] = [new Set(onBase.tests.map(idOf)), passingIn(green)];
  const stillPass = new Set(now.map(idOf));
  const fresh = now.filter((test) => !earlier.has(idOf(test)));
  const taken = new Set<TestResult>();

  /** A test of the new behaviour is red on the base, where the one that it would replace passed. */
  async function takeOne(candidates: TestResult[]): Promise<boolean> {
    if (candidates.length === 0) return false;
    const red = (await redRunOf(grounds)).tests.filter(
      ({ before }) => before === 'failed' || before === 'errored',
    );
    const heir = candidates.find((one) => !red.some(({ test }) => idOf(test) === idOf(one)));
    if (heir) taken.add(heir);
    return heir !== undefined;
  }

  async function hasSuccessor(test: TestResult): Promise<boolean> {
    const fates = edits.fates.filter((fate) => !fate.test.isHelper && isWrittenAs(test, fate.test));
    for (const { heirs, isCertain } of fates) {
      const running = now.filter((one) => heirs.some((heir) => isWrittenAs(one, heir)));
      if (running.length > 0 && (isCertain || (await takeOne(running)))) return true;
    }
    const free = fresh.filter((one) => !taken.has(one));
    const moved = free.find(({ titles }) => titles.at(-1) === test.titles.at(-1));
    if (moved) taken.add(moved);
    if (moved || fates.length > 0) return moved !== undefined;
    // Its source is not known: its title is made as it runs, or its language is not parsed.
    const path = changes.find(({ oldPath }) => oldPath === test.file)?.path ?? test.file;
    return takeOne(free.filter(({ file }) => file === path));
  }

  const missing: Missing[] = [];
  for (const test of passingIn(onBase).filter((one) => !stillPass.has(idOf(one)))) {
    const rows = green.tests.filter((one) => idOf(one) === idOf(test));
    if (rows.length > 0)
      missing.push({
        test,
        what: rows.some(hasFailed) ? 'now fails, though the command passes' : 'is now skipped',
      });
    else if (!(await hasSuccessor(test))) missing.push({ test, what: 'no longer runs' });
  }
  return missing;
}
