import { distinctBy } from '../../basics/lists.ts';
import { oneLine, shorten } from '../../basics/markdown.ts';
import { choiceOf, hasFailed, idOf, rowIdOf, type TestRun } from '../commands/test-run.ts';
import { runnersFor } from '../runners/table.ts';
import { isChanged } from './fates.ts';
import { hangLimitMs, withTestsFrom, type Grounds } from './grounds.ts';
import { withOldSettings } from './old-config.ts';
import type { TestFile } from './test-edits.ts';
import { fullName, type TestName } from './test-names.ts';

/** A test, or a whole file, whose old version does not pass on the new code. */
export interface Broken extends TestName {
  why: string;
  /** The row of a table that fails is no longer in it. */
  isRowGone: boolean;
}

/** What is put back as it was. */
export interface OldVersions {
  files: TestFile[];
  settings: Map<string, string | null>;
}

/** Null when the change leaves every existing test as it was. `mayChange` says which files stay as they are now. */
export function oldVersionsIn(
  { edits, changes }: Grounds,
  mayChange: (file: Pick<TestFile, 'change'>) => boolean,
): OldVersions | null {
  const settings = new Map<string, string | null>();
  for (const change of changes.filter((one) => !mayChange({ change: one }))) {
    const text = withOldSettings(change);
    if (text !== undefined) settings.set(change.path, text);
  }
  const isNew = ({ change, isInline, before }: TestFile): boolean =>
    change.status === 'added' || (isInline && before?.inline.length === 0);
  // New code with no tests of its own, such as a conftest.py, can change what the old tests do.
  const reachesOldTests = (file: TestFile): boolean =>
    !isNew(file) || (!file.isInline && (file.after?.tests.every(({ isHelper }) => isHelper) ?? false));
  const restored = edits.files.filter((file) => !mayChange(file));
  if (settings.size === 0 && !restored.some(reachesOldTests)) return null;
  // A file that stays as it is now may need the new ones.
  return {
    files: restored.length < edits.files.length ? restored.filter((file) => !isNew(file)) : restored,
    settings,
  };
}

/** Runs the old tests on the new code. A failure is tried again, with the whole command, before it counts. */
export async function brokenTests(grounds: Grounds, old: OldVersions, onBase: TestRun): Promise<Broken[]> {
  const { change, tools } = grounds;
  const commit = await withTestsFrom('before', old.files, grounds, new Map(old.settings));
  const trial = {
    label: 'the old tests on the new code',
    commit,
    dependenciesOf: change.head,
    timeoutMs: hangLimitMs(grounds),
  };
  const paths = await change.repository.paths(change.head);
  const reachesOthers =
    old.settings.size > 0 ||
    runnersFor({ paths }, tools.lane).some(({ compilesTogether }) => compilesTogether);
  const chosen = old.files.filter(
    ({ change: { status }, after }) => status !== 'added' || after?.tests.every(({ isHelper }) => isHelper),
  );
  const choice = reachesOthers
    ? null
    : choiceOf(
        onBase,
        chosen.map(({ change: { oldPath } }) => oldPath),
        tools.lane,
      );

  const first = brokenIn(
    await tools.commands.try(change, { ...trial, choice }),
    { ...onBase, tests: choice?.tests ?? onBase.tests },
    grounds,
    old,
  );
  if (first.length === 0) return [];
  const second = brokenIn(
    await tools.commands.try(change, { ...trial, isRepeat: true }),
    onBase,
    grounds,
    old,
  );
  return second.filter((test) => first.some((other) => fullName(other) === fullName(test)));
}

function brokenIn(run: TestRun, onBase: TestRun, { edits, green }: Grounds, old: OldVersions): Broken[] {
  const expected = onBase.tests.filter(({ result }) => result === 'passed');
  const [wanted, ran] = [new Set(expected.map(rowIdOf)), new Set(run.tests.map(rowIdOf))];
  const rowsIn = ({ tests }: TestRun, id: string): number =>
    tests.filter((test) => idOf(test) === id && test.result === 'passed').length;
  const failures = run.tests.filter((test) => hasFailed(test) && wanted.has(rowIdOf(test)));
  const failing = distinctBy(
    failures.toSorted((a, b) => a.message.length - b.message.length),
    idOf,
  ).map((test): Broken => {
    const rows = rowsIn(green, idOf(test));
    const why = shorten(oneLine(test.message), 200);
    return {
      file: test.file,
      titles: test.titles,
      why,
      isRowGone: rows > 0 && rows < rowsIn(onBase, idOf(test)),
    };
  });

  const unrun = new Set(expected.filter((test) => !ran.has(rowIdOf(test))).map(({ file }) => file));
  const isBlind = onBase.tests.length === 0;
  if (run.passed || (isBlind ? !onBase.passed : unrun.size === 0)) return failing;

  // What did not compile or load counts only against what was edited.
  const edited = old.files.filter(({ change }) => change.status !== 'added');
  const rewritten = edited.filter(({ change }) => change.removed.length > 0 || change.kind !== 'text');
  const suspects = (rewritten.length > 0 || !isBlind ? rewritten : edited).filter(
    ({ change }) =>
      isBlind ||
      unrun.has(change.oldPath) ||
      unrun.has(null) ||
      !expected.some(({ file }) => file === change.oldPath),
  );
  const withTests = suspects.filter(({ before }) => before?.tests.some(({ isHelper }) => !isHelper));
  const blamed = isBlind || withTests.length === 0 ? suspects : withTests;
  const why = isBlind ? 'The test command fails with it.' : 'It does not compile or load, or is not reached.';
  const settings =
    isBlind && blamed.length === 0
      ? [...old.settings.keys(), ...old.files.map(({ change }) => change.path)]
      : [];
  return [
    ...failing,
    ...settings.map((file) => ({ file, titles: [], why, isRowGone: false })),
    ...blamed.flatMap((holder) => {
      const changed = edits.fates.filter((fate) => fate.test.holder === holder && isChanged(fate));
      const isInTests = changed.length > 0 && !changed.some(({ test }) => test.isHelper);
      const all = isInTests ? changed.map(({ test }) => test.titles) : [[]];
      return all.map((titles) => ({ file: holder.change.oldPath, titles, why, isRowGone: false }));
    }),
  ];
}
