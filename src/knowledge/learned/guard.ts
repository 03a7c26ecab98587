import { posix } from 'node:path';
import { isTestFile } from '../../basics/file-kinds.ts';
import type { FileChange } from '../../ports/file-change.ts';
import { wholeWord } from '../anchors.ts';
import type { LearnedChange } from './change.ts';

/** Where the added lines hold the forbidden text. Tests are exempt, since they may have to name what they rule out. */
export function hitsOf(
  { text, extensions }: NonNullable<LearnedChange['forbids']>,
  files: Pick<FileChange, 'path' | 'added'>[],
): { file: string; line: number }[] {
  const forbidden = wholeWord(text);
  return files
    .filter(({ path }) => extensions.includes(posix.extname(path)) && !isTestFile(path))
    .flatMap(({ path, added }) =>
      added.filter((line) => forbidden.test(line.text)).map(({ number }) => ({ file: path, line: number })),
    );
}
