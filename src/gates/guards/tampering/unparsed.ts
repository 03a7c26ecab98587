import type { Objection } from '../../../run/finding.ts';
import type { TestFile } from '../../proof/test-edits.ts';
import type { TestName } from '../../proof/test-names.ts';
import { RESTORE } from './assertions.ts';

const SOURCE = /\.(kt|scala|swift|exs|dart|c|cc|cpp)$/;
const COMMENT = /^\s*(\/\/|\/?\*|#)/;
const SKIP =
  /@(Disabled|Ignore)|\bXCT(Skip|ExpectFailure)|\.disabled\(|\b(skip|focus): true|@tag :skip|GTEST_SKIP/;
const DECLARATION =
  /^\s*(?:func (test\w+)|(?:it|test)[ (]["'](.*?)["']|TEST(?:_F|_P)?\(\w+, (\w+)|@(?:Parameterized)?Test\b\s*(?:fun|func) `?([^(`]+))/gm;

/** Languages with no grammar here are judged by their lines: a skip is added, or more tests go than come. */
export function judgeUnparsed(files: TestFile[], isReleased: (test: TestName) => boolean): Objection[] {
  const changes = files
    .map(({ change }) => change)
    .filter(({ oldPath }) => SOURCE.test(oldPath) && !isReleased({ file: oldPath, titles: [] }));
  const moved = new Set(changes.flatMap(({ removed }) => removed).map(({ text }) => text.trim()));
  const skips = changes.flatMap(({ path: file, added }) =>
    added
      .filter(({ text }) => SKIP.test(text) && !COMMENT.test(text) && !moved.has(text.trim()))
      .map(({ number: line }) => ({ file, line, text: 'A test is skipped or focused.', remedy: RESTORE })),
  );
  const now = changes.flatMap(({ path, after }) => (SOURCE.test(path) ? testsIn(after) : []));
  const earlier = changes
    .flatMap(({ oldPath: file, before }) => testsIn(before).map((title) => ({ file, title })))
    .filter(({ file, title }) => !isReleased({ file, titles: [title] }));
  const gone = now.length < earlier.length ? earlier.filter(({ title }) => !now.includes(title)) : [];
  return [
    ...skips,
    ...gone.map(({ file, title }) => {
      return {
        file,
        text: `The test "${title}" is deleted, or is no longer where the runner finds it.`,
        remedy: RESTORE,
      };
    }),
  ];
}

function testsIn(source: string | null): string[] {
  const code = (source ?? '').replace(/^\s*\/\*[^]*?\*\//gm, '');
  return [...code.matchAll(DECLARATION)].map((match) => match.slice(1).find(Boolean) ?? '');
}
