import { excerpt, shorten } from './markdown.ts';

const PASSING = /^\s*(?:[✓✔√] |ok\b|PASS\b|--- PASS|=== RUN|# Subtest)|\bPASSED\b|\.\.\. ok$/;
/** How test runners mark a failing test. */
const FAILING = /^\s*(?:[✗✖×✕●] |not ok\b|E {2,}|\d+\) )|\bFAIL(?:ED|URES?)?\b|Assertion\w*Error|panicked at/;
const TROUBLE = /\b(?:fail(?:ed|ure|ing)?|\w*error|exception|traceback|panic)\b/i;
const LINES_BEFORE = 3;
const LINES_AFTER = 10;
const LAST_LINES = 5;

/** A failed command's output is mostly set-up and passing tests. This keeps the failures, and the summary at the end. */
export function failureExcerpt(output: string, characters: number): string {
  if (output.length <= characters) return output;
  const lines = output
    .trimEnd()
    .split('\n')
    .filter((line) => !PASSING.test(line));
  const sign = [FAILING, TROUBLE].find((pattern) => lines.some((line) => pattern.test(line)));
  if (!sign) return excerpt(output, characters);
  const alarms = lines.map((line) => sign.test(line));
  const isNear = (index: number): boolean =>
    alarms.slice(Math.max(index - LINES_AFTER, 0), index + LINES_BEFORE + 1).includes(true);
  const failures = lines.slice(0, -LAST_LINES).flatMap((line, index) => {
    if (isNear(index)) return shorten(line, characters / 5);
    return index === 0 || isNear(index - 1) ? '…' : [];
  });
  const ending = lines
    .slice(-LAST_LINES)
    .map((line) => shorten(line, characters / 10))
    .join('\n');
  // The first failure is kept whole, since later ones often follow from it.
  return `${shorten(failures.join('\n'), characters - ending.length - 1)}\n${ending}`.trimStart();
}
