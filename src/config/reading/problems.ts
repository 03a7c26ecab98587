import { UsageError } from '../../basics/errors.ts';

export type KeyPath = readonly PropertyKey[];

/** One thing to fix in a file. Its text follows the key in a sentence and never quotes a value. */
export interface Problem {
  path: KeyPath;
  text: string;
}

const MAX_LISTED = 50;

export function keyName(path: KeyPath): string {
  return path
    .map((part, index) => (typeof part === 'number' ? `[${part}]` : `${index > 0 ? '.' : ''}${String(part)}`))
    .join('');
}

/** One line a problem, in the `file:line:` form that editors and terminals link. */
export function refusal(file: string, problems: (Problem & { line?: number | undefined })[]): UsageError {
  const sentences = problems
    .toSorted((a, b) => (a.line ?? 0) - (b.line ?? 0))
    .map(({ path, text, line }) => {
      const place = line === undefined ? `${file}:` : `${file}:${line}:`;
      return [place, keyName(path), /[.?]$/.test(text) ? text : `${text}.`].filter(Boolean).join(' ');
    });
  const lines = [...new Set(sentences)];
  const rest = lines.length > MAX_LISTED ? [`And ${lines.length - MAX_LISTED} more.`] : [];
  return new UsageError([...lines.slice(0, MAX_LISTED), ...rest].join('\n'));
}
