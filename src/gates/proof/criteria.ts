import { distinctBy } from '../../basics/lists.ts';
import type { Criterion } from '../../run/plan.ts';
import type { ProvedCriterion } from '../../run/tested.ts';
import type { Change } from '../change.ts';
import { hasFailed, idOf } from '../commands/test-run.ts';
import type { TestResult } from '../runners/runner.ts';
import type { Tools } from '../tools.ts';
import { baseOf } from './grounds.ts';
import { fullName, names } from './test-names.ts';

const TESTS_SHOWN = 5;

/** Of the tests that the critic names for each criterion, those that exist and passed on this commit. */
export async function provedCriteria(
  criteria: (Criterion & { named?: string[] | undefined })[],
  change: Change,
  { commands }: Tools,
): Promise<ProvedCriterion[]> {
  const { repository, tree, found } = change;
  const results = (await commands.resultsOn(tree))?.tests ?? [];
  const onBase =
    results.length > 0 ? await commands.resultsOn(await repository.treeOf(await baseOf(change))) : null;
  // A file or a suite is not a test.
  const isCalled = (name: string, test: TestResult): boolean =>
    names(name, test) && !names(name, { ...test, titles: test.titles.slice(0, -1) });
  return criteria.map(({ id, text, named = [] }) => {
    const rows = results.filter((test) => named.some((name) => isCalled(name, test)));
    const passing = rows.filter(
      (test) => test.result === 'passed' && !rows.some((row) => hasFailed(row) && idOf(row) === idOf(test)),
    );
    const tests = distinctBy(passing, idOf).map((test) => {
      const name = fullName(test);
      const didPass = onBase?.tests.some((old) => idOf(old) === idOf(test) && old.result === 'passed');
      return (
        found.tested.proving.find((one) => one.name === name) ?? {
          name,
          before: didPass ? ('passed' as const) : ('not run' as const),
          why: '',
        }
      );
    });
    return { id, text, tests: tests.slice(0, TESTS_SHOWN) };
  });
}
