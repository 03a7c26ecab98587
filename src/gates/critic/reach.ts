import picomatch from 'picomatch';
import type { Sign } from '../../agents/prompts/reviewers.ts';
import { isDocumentation, isGenerated, isTestFile } from '../../basics/file-kinds.ts';
import type { FileChange } from '../../ports/file-change.ts';

const COMMENT = /^\s*(\/\/|\/\*|\*(\s|\/|$)|#(\s|$)|--\s|<!--|""")/;

export function matcherOf(globs: string[]): (path: string) => boolean {
  const matches = picomatch(globs, { dot: true, nocase: true });
  return (path) => matches(path);
}

/** Either end of a rename counts. */
export function touches(changes: FileChange[], globs: string[]): boolean {
  const matches = matcherOf(globs);
  return changes.some(({ path, oldPath }) => matches(path) || matches(oldPath));
}

/** Only shipped code counts: not tests, documentation, generated files or comments. */
export function shows(changes: FileChange[], sign: Sign): boolean {
  const matches = matcherOf(sign.paths);
  const hasPhrase = phraseFinder(sign.words);
  const patterns = sign.lines.map((source) => new RegExp(source));
  const declared = (text: string | null): string =>
    sign.declarations
      .flatMap((source) => text?.match(new RegExp(source, 'gm')) ?? [])
      .map((declaration) => declaration.replace(/[\s,]+/g, ''))
      .toSorted()
      .join('\n');

  return changes.some(({ path, oldPath, before, after, added, removed }) => {
    const paths = [path, oldPath].filter((end) => isShipped(end) && matches(end));
    if (paths.length === 0) return false;
    if (sign.words.length + patterns.length + sign.declarations.length === 0) return true;
    if (paths.some(hasPhrase) || declared(before) !== declared(after)) return true;
    return [...added, ...removed].some(
      ({ text }) =>
        !COMMENT.test(text) && (hasPhrase(text) || patterns.some((pattern) => pattern.test(text))),
    );
  });
}

/** Finds any of the phrases, or its plural, as whole words in any naming style. */
export function phraseFinder(given: string[]): (text: string) => boolean {
  const phrases = given.map(wordsOf).flatMap((phrase) => [phrase, `${phrase.trimEnd()}s `]);
  return (text) => {
    const words = wordsOf(text);
    return phrases.some((phrase) => words.includes(phrase));
  };
}

/** A file of which only the path is known, so only a `Sign`'s paths and words can match it. */
export function untouched(path: string): FileChange {
  const nothing = { before: null, after: null, added: [], removed: [], patch: '' };
  return { ...nothing, path, oldPath: path, status: 'modified', kind: 'text' };
}

function isShipped(path: string): boolean {
  return !isTestFile(path) && !isDocumentation(path) && !isGenerated(path);
}

/** `getAPIKey` and `GET_API_KEY` both become ` get api key `, so that `auth` is never found in `author`. */
function wordsOf(text: string): string {
  const words = text.match(/\p{Lu}+(?!\p{Ll})|\p{Lu}?\p{Ll}+|\p{Lo}+|\d+/gu) ?? [];
  return ` ${words.join(' ').toLowerCase()} `;
}
