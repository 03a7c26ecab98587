import { isTestFile } from '../../basics/file-kinds.ts';
import { foundationOf } from '../../branches/ticket-diff.ts';
import type { FileChange } from '../../ports/file-change.ts';
import type { Change } from '../change.ts';
import { choiceOf, rowIdOf, type TestRun } from '../commands/test-run.ts';
import type { Choice } from '../runners/runner.ts';
import type { Tools } from '../tools.ts';
import { isNamedAsTest } from './discovery.ts';
import { inlineTestsOf, testEditsIn, type TestEdits, type TestFile } from './test-edits.ts';

export const NO_REPORT =
  "The test command gives no result for each test, so only its exit code was used. The lane's `testReport` can name its JUnit XML.";

/** What every gate that runs tests starts from. */
export interface Grounds {
  change: Change;
  tools: Tools;
  /** The commit beneath the ticket's own work. */
  base: string;
  /** From there to the head, once for each file. */
  changes: FileChange[];
  edits: TestEdits;
  /** The run that the checks made. */
  green: TestRun;
}

export async function groundsFor(change: Change, tools: Tools): Promise<Grounds> {
  const { repository, head } = change;
  const base = await baseOf(change);
  const changes = await repository.changes(base, head);
  const edits = await testEditsIn(changes, tools.readSources, tools.lane.testFiles);
  const green = await tools.commands.try(change, {
    label: 'for its results',
    commit: head,
    dependenciesOf: head,
  });
  return { change, tools, base, changes, edits, green };
}

/** A test of a deadlock hangs without its fix, and should not hold the ticket until `limits.commandTimeout`. */
export function hangLimitMs({ green }: Grounds): number {
  return 3 * green.durationMs + 120_000;
}

/** Once some of the work has landed, siblings' commits may lie above it, so its own are taken back one by one. */
export async function baseOf(change: Change): Promise<string> {
  const { repository, head, diff, cutFrom } = change;
  const isUnlanded = diff.commits.every(({ id }) => diff.unlanded.some((commit) => commit.id === id));
  if (diff.foundation !== null && isUnlanded && diff.strays.length === 0) return diff.foundation;
  let tree = await repository.treeOf(head);
  for (const {
    id,
    parents: [parent],
  } of diff.commits.toReversed()) {
    if (parent === undefined) return cutFrom;
    const undone = await repository.scratch(await repository.treeOf(parent), [id]);
    const merge = await repository.merge(await repository.scratch(tree, [id]), undone);
    if (merge.conflicts.length > 0) return (isUnlanded ? diff.foundation : null) ?? startWithBase(change);
    tree = merge.tree;
  }
  return repository.scratch(tree, [head]);
}

/** Where the work began, with all of the base branch that has been merged in since. */
async function startWithBase({ repository, head, base, cutFrom }: Change): Promise<string> {
  const forkPoint = (await repository.mergeBase(head, base)) ?? cutFrom;
  const { commit, isSound } = await foundationOf(repository, forkPoint, cutFrom);
  return isSound ? commit : forkPoint;
}

/** A commit with the code of one side of the change, and these files' tests from the other. */
export async function withTestsFrom(
  side: 'before' | 'after',
  files: TestFile[],
  { change: { repository, head }, base }: Grounds,
  edits = new Map<string, string | null>(),
): Promise<string> {
  const [code, tests] = side === 'before' ? [head, base] : [base, head];
  const other = side === 'before' ? 'after' : 'before';
  for (const file of files.filter(({ isInline }) => isInline)) {
    const text = file.change[other];
    const path = side === 'before' ? file.change.path : file.change.oldPath;
    if (text !== null) edits.set(path, `${codeOf(file, other)}\n${inlineTestsOf(file, side)}\n`);
  }
  const paths = files.flatMap(({ isInline, change }) => (isInline ? [] : [change.path, change.oldPath]));
  const overlaid = await repository.overlay(code, tests, paths);
  return repository.scratch(edits.size > 0 ? await repository.edit(overlaid, edits) : overlaid, [code]);
}

/** A source file without its tests. */
export function codeOf(file: TestFile, side: 'before' | 'after'): string {
  return (file[side]?.inline ?? [])
    .reduceRight((text, [start, end]) => text.slice(0, start) + text.slice(end), file.change[side] ?? '')
    .trimEnd();
}

/** The change's own test files, with their run on the head. Null when only the whole command runs them as it should. */
export async function ownTests(grounds: Grounds): Promise<{ choice: Choice; run: TestRun } | null> {
  const { change, tools, edits, green } = grounds;
  const chosen = edits.files
    .filter(({ change: { path, after }, after: outline }) => {
      const holdsTests = outline
        ? outline.tests.some(({ isHelper }) => !isHelper)
        : isTestFile(path) && isNamedAsTest(path);
      return after !== null && (holdsTests || green.tests.some(({ file }) => file === path));
    })
    .map(({ change: { path } }) => path);
  const isBlind = green.tests.length === 0 && chosen.length > 0 && tools.lane.commands.testSome !== undefined;
  const choice = isBlind ? { chosen, others: [], tests: [] } : choiceOf(green, chosen, tools.lane);
  if (!choice) return null;
  const { head } = change;
  const run = await tools.commands.try(change, {
    label: "only the change's tests",
    commit: head,
    dependenciesOf: head,
    choice,
  });
  const passing = new Set(run.tests.filter(({ result }) => result === 'passed').map(rowIdOf));
  const isAlike = choice.tests.every((test) => test.result !== 'passed' || passing.has(rowIdOf(test)));
  return (isBlind ? run.passed : isAlike) ? { choice, run } : null;
}
