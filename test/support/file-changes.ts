import type { FileChange, Line } from '../../src/ports/file-change.ts';

export function linesOf(text: string | null): Line[] {
  return text === null ? [] : text.split('\n').map((line, index) => ({ number: index + 1, text: line }));
}

/** A change to one file. A line counts as added or removed when the other side has no line like it. */
export function fileChange(
  path: string,
  before: string | null,
  after: string | null,
  more: Partial<FileChange> = {},
): FileChange {
  const onlyIn = (text: string | null, other: string | null) =>
    linesOf(text).filter((line) => !other?.split('\n').includes(line.text));
  const status =
    before === null ? 'added' : after === null ? 'deleted' : more.oldPath ? 'renamed' : 'modified';
  return {
    path,
    oldPath: path,
    status,
    kind: 'text',
    before,
    after,
    added: onlyIn(after, before),
    removed: onlyIn(before, after),
    patch: '',
    ...more,
  };
}

export const added = (path: string, text = '') => fileChange(path, null, text);

export const deleted = (path: string, text = '') => fileChange(path, text, null);

export const renamed = (oldPath: string, path: string, text = '') =>
  fileChange(path, text, text, { oldPath });

/** Edits of one file, each given as pairs of old and new text. An edit that finds nothing to replace throws. */
export function editor(path: string, before: string) {
  return (...pairs: (string | RegExp)[]): FileChange => {
    let after = before;
    for (let at = 0; at < pairs.length; at += 2) {
      const edited = after.replace(pairs[at], String(pairs[at + 1]));
      if (edited === after) throw new Error(`${path} has no ${pairs[at]}`);
      after = edited;
    }
    return fileChange(path, before, after);
  };
}
