import { posix } from 'node:path';
import picomatch from 'picomatch';

/** A path as git spells it: `./src//a.ts`, `/src/a.ts` and `` `src/a.ts` `` are all `src/a.ts`. */
export function tidyPath(entry: string): string {
  const bare = entry.trim().replace(/^`(.*)`$/, '$1');
  return posix.normalize(bare.normalize('NFC')).replace(/^\/+|\/+$/g, '');
}

/** Both ends of a rename, or the one path of any other change. */
export function pathsOf(change: { path: string; oldPath: string }): string[] {
  return [...new Set([change.path, change.oldPath])];
}

/**
 * Tells whether a path is one of the entries or lies under one. Only `*`, `**`, `?` and `{a,b}` are
 * special: brackets and parentheses name routes in web frameworks, and `!` would match nearly everything.
 */
export function pathMatcher(
  entries: string[],
  options: { nocase?: boolean } = {},
): (path: string) => boolean {
  const tidy = entries
    .map(tidyPath)
    .filter((entry) => entry !== '' && entry !== '.' && !entry.startsWith('!'));
  const globs = tidy
    .map((entry) => entry.replace(/[[\]()|+@!"]/g, '\\$&'))
    .flatMap((glob) => (glob.endsWith('*') ? [glob] : [glob, `${glob}/**`]));
  const matches = picomatch(globs, { dot: true, ...options });
  return (path) => tidy.includes(path) || matches(path.normalize('NFC'));
}

export function isListed(path: string, entries: string[]): boolean {
  return pathMatcher(entries)(path);
}
