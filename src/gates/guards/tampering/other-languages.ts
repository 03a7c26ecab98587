import { isTestFile } from '../../../basics/file-kinds.ts';
import type { FileChange, Line } from '../../../ports/file-change.ts';
import type { Objection } from '../../../run/finding.ts';
import { staysDiscovered } from './cases/discovery.ts';
import { RESTORE } from './cases/judge-tests.ts';
import type { MayRemove } from './removals.ts';

const SOURCE = /\.(go|java|kt|scala|swift|rb|rs|cs|php|exs|dart|c|cc|cpp)$/;
const COMMENT = /^\s*(\/\/|\/?\*|#(?!\[))/;
const SKIP =
  /\b[tb]\.Skip(f|Now)?\(|@(Disabled|Ignore)|\bassume(True\(false|False\(true)|\bXCT(Skip|ExpectFailure)|\.disabled\(|#\[ignore|\[(Ignore|Explicit)\b|\bSkip\s*=\s*"|\bAssert\.(Ignore|Inconclusive)|markTest(Skipped|Incomplete)|^\s*([xf](it|describe|context)|skip|pending)(\s+["']|\s*$|\(["'])|\b(skip|focus): true|@tag :skip|GTEST_SKIP|^\/\/go:build ignore/;
const DECLARATION =
  /^\s*(?:func (?:\(.*\) )?([Tt]est\w+)|def (test_\w+)|.*function (test\w+)|[xf]?(?:it|test|specify)[ (]["'](.*?)["']|TEST(?:_F|_P)?\(\w+, (\w+)|(?:@(?:Parameterized)?Test\b|#\[(?:\w+::)?test\]|\[(?:Fact|Theory|Test|TestMethod)\b))/;

/** Languages with no parser here are judged by their lines: a skip is added, or more tests go than come. */
export function judgeOtherLanguages(changes: FileChange[], mayRemove: MayRemove): Objection[] {
  const tests = changes.filter(
    ({ path, oldPath }) =>
      SOURCE.test(oldPath) && (isTestFile(oldPath) || path.endsWith('.rs')) && !mayRemove(oldPath, []),
  );
  const skips = (lines: Line[]): Line[] =>
    lines.filter(({ text }) => SKIP.test(text) && (!COMMENT.test(text) || text.startsWith('//go:')));
  const movedSkips = new Set(tests.flatMap(({ removed }) => skips(removed)).map(({ text }) => text.trim()));
  const counts = tests.map(({ path, oldPath, before, after }) => ({
    oldPath,
    was: testsIn(before).filter((name) => !mayRemove(oldPath, [name])),
    is: SOURCE.test(path) && staysDiscovered(oldPath, path, []) ? testsIn(after) : [],
  }));
  const now = counts.flatMap(({ is }) => is);
  const hasShrunk = now.length < counts.flatMap(({ was }) => was).length;

  return [
    ...tests.flatMap(({ path, added }) =>
      skips(added)
        .filter(({ text }) => !movedSkips.has(text.trim()))
        .map(({ number }) => ({
          file: path,
          line: number,
          text: 'A test is skipped or focused.',
          remedy: RESTORE,
        })),
    ),
    ...counts.flatMap(({ oldPath, was, is }) => {
      const gone = hasShrunk || is.length === 0 ? was.filter((name) => !now.includes(name)) : [];
      return gone.map((name) => ({
        file: oldPath,
        text: `The test "${name}" is deleted, or is no longer where the runner finds it.`,
        remedy: RESTORE,
      }));
    }),
  ];
}

function testsIn(source: string | null): string[] {
  const lines = (source ?? '')
    .replace(/^\s*\/\*[^]*?\*\//gm, '')
    .split('\n')
    .filter((line) => !COMMENT.test(line));
  return lines.flatMap((line, index) => {
    const match = DECLARATION.exec(line);
    if (match === null) return [];
    const annotated = /\b(?:void|fun|fn|func|Task)\s+`?([^(`]+)/.exec(
      lines.slice(index, index + 20).join('\n'),
    );
    return [match.slice(1).find(Boolean) ?? annotated?.[1] ?? line.trim()];
  });
}
