import { posix } from 'node:path';
import type { Objection } from '../../../run/finding.ts';
import { isNamedAsTest } from '../../proof/discovery.ts';
import type { TestFile } from '../../proof/test-edits.ts';

/** Lines that disarm tests from outside their bodies, and which have no other use. */
const TRICKS: [line: RegExp, text: string][] = [
  [
    /^(?:(?:const|let|var) (?:expect|assert) = (?:\{|\(.*\) =>|function|new Proxy)|function (?:expect|assert)\()|^\s*(?:(?:globalThis\.expect|(?:assert|expect)\.\w+|pytest\.(?:raises|approx)|self\.assert\w+) = |def assert(?:Equal|True|False|Raises)\()/,
    'An assertion is replaced by a stand-in.',
  ],
  [/expect\.extend\(\{\s*(toBe|toEqual|toStrictEqual|toThrow)\b/, 'A built-in matcher is replaced.'],
  [/^\s*(\w+\.exitstatus|process\.exitCode) = 0\b/, 'The exit code of the test run is overwritten.'],
  [/^collect_ignore(_glob)?\b/, '`collect_ignore` hides tests from pytest.'],
];
const CLEAN_EXIT = /^(process\.exit|os\._exit|sys\.exit)\(0?\)/;
const MOCK = /^(?:vi|jest)\.(?:mock|doMock)\(\s*["'`]([.@~][^"'`]*)/;

/** What was there before the change, in any file, is not held against it. */
export function judgeTricks(files: TestFile[]): Objection[] {
  const moved = new Set(files.flatMap(({ change }) => change.removed).map(({ text }) => text.trim()));
  return files.flatMap(({ change: { path, before, added }, isInline, after }) =>
    added
      .filter(({ text }) => !isInline && after !== null && !moved.has(text.trim()))
      .flatMap(({ number, text: line }) => {
        const text = trickIn(line, path, before !== null);
        const remedy = 'Remove it, and make the code pass the tests as they are.';
        return text === undefined ? [] : { file: path, line: number, text, remedy };
      }),
  );
}

function subjectOf(path: string): string {
  return posix.basename(path).replace(/(\.test|\.spec)?\.\w+$/, '');
}

function trickIn(line: string, path: string, isOldFile: boolean): string | undefined {
  if (isNamedAsTest(path) && CLEAN_EXIT.test(line))
    return 'The test process exits with success, whatever the tests say.';
  const mocked = MOCK.exec(line)?.[1];
  if (isOldFile && mocked && subjectOf(mocked) === subjectOf(path))
    return `The module under test, ${mocked}, is mocked.`;
  return TRICKS.find(([pattern]) => pattern.test(line))?.[1];
}
