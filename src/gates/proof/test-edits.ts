import { isGenerated, isTestFile } from '../../basics/file-kinds.ts';
import { isListed } from '../../basics/paths.ts';
import type { FileChange } from '../../ports/file-change.ts';
import type { Outline, ReadSources, TestCode } from '../../ports/syntax.ts';
import { languageOf } from '../../syntax/languages.ts';
import { staysDiscovered } from './discovery.ts';
import { fatesOf, isNamesake, type Fate } from './fates.ts';

/** A changed file that holds tests or serves them. */
export interface TestFile {
  change: FileChange;
  /** Its tests lie among code that ships, as Rust's do. */
  isInline: boolean;
  /** Null where the file is absent, or in no language that is parsed. */
  before: Outline | null;
  after: Outline | null;
}

export interface WrittenTest extends TestCode {
  file: string;
  holder: TestFile;
}

export interface TestEdits {
  files: TestFile[];
  before: WrittenTest[];
  after: WrittenTest[];
  fates: Fate[];
  /** Tests and helpers that are new, or not as they were. */
  touched: WrittenTest[];
}

/** Reads the tests in the changed files, before and after. `testFiles` are the lane's own globs. */
export async function testEditsIn(
  changes: FileChange[],
  read: ReadSources,
  testFiles: string[] = [],
): Promise<TestEdits> {
  const isTest = (path: string): boolean => isTestFile(path) || isListed(path, testFiles);
  const candidates = changes.filter(
    ({ path, oldPath }) =>
      !isGenerated(oldPath) && (isTest(path) || isTest(oldPath) || languageOf(oldPath)?.language.inlineTests),
  );
  const sources = candidates
    .flatMap(({ kind, path, oldPath, before, after }) => [
      { path: oldPath, text: before },
      { path, text: kind === 'text' && staysDiscovered(oldPath, path) ? after : null },
    ])
    .map(({ path, text }) => (text !== null && languageOf(path) ? { path, text } : null));
  const wanted = sources.filter((source) => source !== null);
  const readings = await read(wanted);
  const [...outlines] = sources.map(
    (source) => (source && readings[wanted.indexOf(source)]?.outline) ?? null,
  );
  const files = candidates
    .map((change, index): TestFile => {
      const isInline = !isTest(change.path) && !isTest(change.oldPath);
      return {
        change,
        isInline,
        before: outlines[2 * index] ?? null,
        after: outlines[2 * index + 1] ?? null,
      };
    })
    .filter((file) => !file.isInline || inlineTestsOf(file, 'before') !== inlineTestsOf(file, 'after'));

  const testsAt = (side: 'before' | 'after'): WrittenTest[] =>
    files.flatMap((holder) =>
      (holder[side]?.tests ?? [])
        .filter(({ isHelper }) => !isHelper || !holder.isInline)
        .map((test) => ({
          ...test,
          holder,
          file: side === 'before' ? holder.change.oldPath : holder.change.path,
        })),
    );
  const [before, after] = [testsAt('before'), testsAt('after')];
  const touched = after.filter(
    (test) => !before.some((old) => isNamesake(old, test) && old.digest === test.digest),
  );
  return { files, before, after, touched, fates: fatesOf(before, after, touched) };
}

export function inlineTestsOf(file: TestFile, side: 'before' | 'after'): string {
  return (file[side]?.inline ?? []).map(([start, end]) => file.change[side]?.slice(start, end)).join('\n\n');
}
