import { stripVTControlCharacters } from 'node:util';

/** How pytest, unittest, vitest, jest, `node --test` and Go begin the line that names a failed test. */
const FAILURE = /^\s*((--- )?FAIL|ERROR|not ok\b|[✖×✕●]|_{3,} )/;

/** Whether a test run's output names the test of this title as failed. */
export function failedIn(output: string): (title: string) => boolean {
  const lines = stripVTControlCharacters(output)
    .split('\n')
    .filter((line) => FAILURE.test(line));
  return (title) =>
    title !== '' &&
    lines.some((line) =>
      line
        .split(title)
        .slice(1)
        .some((rest) => /^($|[[(]| +([-_(#[]|\d+(\.\d+)? ?m?s))/.test(rest.trimEnd())),
    );
}
