import { oneLine, shorten } from '../../basics/markdown.ts';
import type { Before, ProvingTest } from '../../run/tested.ts';
import { hasFailed, idOf, passingIn, type TestRun } from '../commands/test-run.ts';
import type { Choice, TestResult } from '../runners/runner.ts';
import { hangLimitMs, ownTests, withTestsFrom, type Grounds } from './grounds.ts';
import { fullName, isWrittenAs } from './test-names.ts';

export interface RedRun {
  run: TestRun;
  tree: string;
  /** The new and edited tests, and any other that fails there. All of them pass with the change. */
  tests: (ProvingTest & { test: TestResult })[];
}

export function isRed({ before }: ProvingTest): boolean {
  return before !== 'passed' && before !== 'not run';
}

/** The change's tests, on the code without the change. */
export async function redRunOf(grounds: Grounds): Promise<RedRun> {
  const { change, tools, edits } = grounds;
  const commit = await withTestsFrom('after', edits.files, grounds);
  const tree = await change.repository.treeOf(commit);
  const tried = async (choice: Choice | null): Promise<RedRun> => {
    const trial = {
      label: 'without the change',
      commit,
      dependenciesOf: change.head,
      choice,
      shouldFail: true,
      timeoutMs: hangLimitMs(grounds),
    };
    const run = await tools.commands.try(change, trial);
    return { run, tree, tests: await provingTests(grounds, run, choice) };
  };
  const own = await ownTests(grounds);
  const some = own && (await tried(own.choice));
  // A fixture or a test of types may be red where the chosen files are not.
  const isEnough = some && (some.tests.some(isRed) || (grounds.green.tests.length === 0 && !some.run.passed));
  return isEnough ? some : tried(null);
}

async function provingTests(
  { change, tools, base, edits, green }: Grounds,
  run: TestRun,
  choice: Choice | null,
): Promise<RedRun['tests']> {
  const onBase = await tools.commands.resultsOn(await change.repository.treeOf(base));
  const known = new Set(onBase?.tests.map(idOf));
  const fileOf = (test: TestResult): (typeof edits.files)[number] | undefined =>
    edits.files.find(({ change: { path } }) => path === test.file);
  const failing = new Set(run.tests.filter(hasFailed).map(idOf));
  const isTouched = (test: TestResult): boolean =>
    fileOf(test)?.change.status === 'added' ||
    (known.size > 0 && !known.has(idOf(test))) ||
    edits.touched.some((written) => !written.isHelper && isWrittenAs(test, written));
  return passingIn(choice ?? green)
    .filter((test) => failing.has(idOf(test)) || (fileOf(test) && isTouched(test)))
    .map((test) => {
      const rows = run.tests.filter((one) => idOf(one) === idOf(test));
      const failure = rows.filter(hasFailed).toSorted((a, b) => b.message.length - a.message.length)[0];
      const unloaded = run.tests.find(({ file, result }) => result === 'not loaded' && file === test.file);
      const isInNewSource = fileOf(test)?.isInline && fileOf(test)?.change.status === 'added';
      const absent: Before = !run.passed || isInNewSource ? 'did not load' : 'not run';
      const ran: Before = rows.some(({ result }) => result === 'passed') ? 'passed' : 'not run';
      const before =
        failure?.result === 'failed' ? 'failed' : failure ? 'errored' : rows.length > 0 ? ran : absent;
      return {
        test,
        name: fullName(test),
        before,
        why: shorten(oneLine((failure ?? unloaded)?.message ?? ''), 160),
      };
    });
}
