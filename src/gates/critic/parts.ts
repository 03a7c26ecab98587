import { isGenerated } from '../../basics/file-kinds.ts';
import { sum } from '../../basics/lists.ts';
import type { FileChange } from '../../ports/file-change.ts';

/** Roughly 35,000 tokens, which leaves a model room for the rest of the prompt and for reading files. */
export const PART_CHARACTERS = 120_000;
export const MAX_DIFF_MB = 2;

const SOURCE =
  /\.([cm]?[jt]sx?|vue|svelte|py|rb|go|rs|java|kts?|scala|swift|mm?|c|cc|cpp|h|hpp|cs|php|dart|exs?|sh|ps1|sql)$/i;

export type Division =
  | { kind: 'divided'; diffs: string[]; /** A line for each file. */ files: string[] }
  | { kind: 'broken'; reason: string };

/** Every character of every source file's patch lands in exactly one part. */
export function divide(changes: FileChange[]): Division {
  if (changes.length === 0)
    return { kind: 'broken', reason: 'The change is empty, so there is nothing to review.' };
  const unread = changes.find(
    ({ kind, status, path }) =>
      kind === 'binary' && status !== 'deleted' && SOURCE.test(path) && !isGenerated(path),
  );
  if (unread !== undefined) {
    const reason = `${unread.path} is source code that git reads as binary, so it cannot be reviewed. Save it as UTF-8 text with no NUL characters.`;
    return { kind: 'broken', reason };
  }

  const textual = changes.filter(({ kind }) => kind !== 'binary');
  const fitsWhole = sum(textual.map(({ patch }) => patch.length)) <= PART_CHARACTERS;
  const shown = new Set(
    textual.filter(({ path, oldPath }) => fitsWhole || ![path, oldPath].every(isGenerated)),
  );
  const megabytes = sum([...shown].map(({ patch }) => Buffer.byteLength(patch))) / 1e6;
  if (megabytes > MAX_DIFF_MB) {
    const reason = `The diff is ${Math.ceil(megabytes * 10) / 10} MB, past the review limit of ${MAX_DIFF_MB} MB. Split the work into smaller tickets.`;
    return { kind: 'broken', reason };
  }

  const diffs = pack([...shown].flatMap(piecesOf));
  return { kind: 'divided', diffs, files: changes.map((change) => describeFile(change, shown.has(change))) };
}

function describeFile({ path, oldPath, status, kind, added, removed }: FileChange, isShown: boolean): string {
  const what = status === 'renamed' ? `renamed from ${oldPath}` : status;
  if (!isShown)
    return `${path} (${what}; left out of the diff as ${kind === 'binary' ? 'binary' : 'generated'})`;
  return `${path} (${what}, ${kind === 'text' ? `+${added.length} -${removed.length}` : kind})`;
}

/** A file stays in one piece where it can. */
function piecesOf({ path, patch }: FileChange): string[] {
  const whole = patch.endsWith('\n') ? patch : `${patch}\n`;
  if (whole.length <= PART_CHARACTERS) return [whole];
  const lines = whole.split(/(?<=\n)/).flatMap(breakLongLine);
  let lineNumber = 1;
  return pack(lines).map((piece, index) => {
    const heading = index === 0 ? '' : `[${path} continues, near line ${lineNumber}]\n`;
    lineNumber = lineNumberAfter(piece, lineNumber);
    return heading + piece;
  });
}

/** By code point, so that no character is cut in two. */
function breakLongLine(line: string): string[] {
  return line.length <= PART_CHARACTERS ? [line] : (line.match(/[^]{1,1000}/gu) ?? []);
}

function lineNumberAfter(piece: string, first: number): number {
  return piece.split('\n').reduce((number, line) => {
    const hunk = /^@@ -\S+ \+(\d+)/.exec(line);
    if (hunk !== null) return Number(hunk[1]);
    return /^[ +]/.test(line) ? number + 1 : number;
  }, first);
}

function pack(pieces: string[]): string[] {
  const full: string[] = [];
  let open = '';
  for (const piece of pieces) {
    if (open !== '' && open.length + piece.length > PART_CHARACTERS) {
      full.push(open);
      open = '';
    }
    open += piece;
  }
  return [...full, open];
}

/** Puts before each line of a diff its number in the new file. A model that has to count them gets them wrong. */
export function numbered(diff: string): string {
  let next: number | null = null;
  return diff.replace(/[^\n]+/g, (line) => {
    const start = /^(?:@@ -\S+ \+|\[.* continues, near line )(\d+)/.exec(line)?.[1];
    if (start !== undefined || line.startsWith('diff --git '))
      next = start === undefined ? null : Number(start);
    else if (next !== null && /^[ +-]/.test(line))
      return `${(line.startsWith('-') ? '' : String(next++)).padStart(4)} ${line}`;
    return line;
  });
}
