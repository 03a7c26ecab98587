import { linesOf, type Files } from './git-objects.ts';

// Lua, which has no parser and no runner here. Every line that anyone writes is unique, and names its ticket.

export const SHARED_FILE = 'src/shared.lua';
export const OLD_TEST = 'test/old_test.lua';
export const FIRST_FILES = { [SHARED_FILE]: 'shared\n', [OLD_TEST]: 'shared\n' };

const stem = (key: string): string => key.toLowerCase().replace('-', '');
export const sourceOf = (key: string): string => `src/${stem(key)}.lua`;
export const testOf = (key: string): string => `test/${stem(key)}_test.lua`;

/** New code, and one more test, which fails without it. */
export function draft(files: Files, key: string, number: number, isBroken: boolean): Files {
  return {
    [sourceOf(key)]: `draft(${number}) # ${key}${isBroken ? ' broken' : ''}\n`,
    [testOf(key)]: `${files[testOf(key)] ?? ''}assert draft(${number}) # ${key}\n`,
  };
}

/** A chore's change, which no test notices. */
export function tidied(files: Files, key: string, number: number, isBroken: boolean): Files {
  const kept = linesOf(files[sourceOf(key)]).filter((line) => !/^tidy|broken/.test(line));
  return { [sourceOf(key)]: [...kept, `tidy(${number}) # ${key}${isBroken ? ' broken' : ''}\n`].join('\n') };
}

/** The same lines, each somewhere else. */
export const reordered = (text: string): string => `${linesOf(text).toReversed().join('\n')}\n`;

export function testsPass(files: Files): boolean {
  return Object.entries(files).every(([path, text]) => {
    const [, name] = /^test\/(.+)_test/.exec(path) ?? [];
    if (name === undefined || path === OLD_TEST) return !text.includes('broken');
    const [wanted] = /draft\(\d+\)/.exec(linesOf(text).at(-1));
    return files[`src/${name}.lua`]?.includes(wanted);
  });
}

/** Keeps both sides of every conflict. */
export function resolved(files: Files): Files {
  const withoutMarkers = (text: string): string =>
    [...new Set(linesOf(text))].flatMap((line) => (/^[<=>]{7}/.test(line) ? [] : `${line}\n`)).join('');
  return Object.fromEntries(Object.entries(files).map(([path, text]) => [path, withoutMarkers(text)]));
}
