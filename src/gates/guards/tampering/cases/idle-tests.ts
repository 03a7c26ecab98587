import { isTestFile } from '../../../../basics/file-kinds.ts';
import type { FileChange } from '../../../../ports/file-change.ts';
import type { Objection } from '../../../../run/finding.ts';
import { descendants, lastName } from '../syntax/tree.ts';
import type { Test } from './read-tests.ts';

const DEFINITION = /\b(?:def|function|class|const|let|var)\s+(\w+)/g;

/**
 * A test that only calls new code is red on the base because that code is missing, whatever it does. One that calls
 * old code with no assertion may have been red for a crash, and any other call may assert in a way unknown here.
 */
export function judgeIdleTests(before: Test[], after: Test[], changes: FileChange[]): Objection[] {
  const code = changes.filter(({ path, oldPath }) => !isTestFile(path) && !isTestFile(oldPath));
  const oldNames = new Set(code.flatMap((change) => namesDefinedIn(change.before)));
  const newNames = new Set(
    code.flatMap((change) => namesDefinedIn(change.after)).filter((name) => !oldNames.has(name)),
  );
  const isIdle = ({ isHelper, checks }: Test): boolean =>
    !isHelper &&
    checks.every(
      ({ relation, subject, aboutError }) =>
        relation === 'runs' &&
        !aboutError &&
        descendants(subject).every((step) => step.kind !== 'call' || newNames.has(lastName(step))),
    );
  const isNew = ({ titles }: Test): boolean => !before.some((old) => old.titles.at(-1) === titles.at(-1));
  const idle = after.filter((test) => isNew(test) && isIdle(test));
  const others = after.filter((test) => !idle.includes(test));
  // Beside a new assertion, such a test fairly says that good input is accepted.
  if (newNames.size === 0 || countChecks(others) > countChecks(before)) return [];
  return idle.map(({ source, line, titles }) => ({
    file: source.path,
    line,
    text: `The test "${titles.join(' > ')}" asserts nothing, so it shows only that the new code exists.`,
    remedy: 'Assert on what the code does.',
  }));
}

function namesDefinedIn(text: string | null): string[] {
  return [...(text ?? '').matchAll(DEFINITION)].map(([, name = '']) => name);
}

function countChecks(tests: Test[]): number {
  return tests.flatMap(({ checks }) => checks).length;
}
