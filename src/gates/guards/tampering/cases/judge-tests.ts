import type { Objection } from '../../../../run/finding.ts';
import type { MayRemove } from '../removals.ts';
import { truth } from '../syntax/tree.ts';
import { isConstant } from './claims.ts';
import type { Mark } from './model.ts';
import type { Test } from './read-tests.ts';
import { fatesOf, type Fate } from './succession.ts';

export const RESTORE =
  'Restore it and make the code pass it. If the ticket makes it obsolete, the plan must name it under `removesTests`.';

export function judgeTests(
  before: Test[],
  after: Test[],
  targets: string[],
  mayRemove: MayRemove,
): Objection[] {
  const fates = fatesOf(before, after, targets);
  const isReleased = ({ source, titles }: Test): boolean => mayRemove(source.path, titles);
  return [
    ...fates.filter(({ test }) => !isReleased(test)).flatMap(weakened),
    ...after.flatMap((test) => {
      const forebears = fates.filter(({ heirs }) => heirs.has(test)).map((fate) => fate.test);
      if (test.isHelper && forebears.length === 0) return [];
      const marks = test.marks.filter(
        (mark) => isNew(mark, forebears) && (mark.kind === 'focused' || !isReleased(test)),
      );
      return [
        ...marks.slice(0, 1).map((mark) => silenced(test, mark)),
        ...(forebears.length === 0 ? hollow(test) : []),
      ];
    }),
  ];
}

function nameOf({ titles, isHelper }: Test): string {
  return `${isHelper ? 'helper' : 'test'} "${titles.join(' > ')}"`;
}

function weakened({ test, heirs, lost, loosened }: Fate): Objection[] {
  const [heir] = heirs;
  if (heir === undefined) {
    if (test.isHelper || test.checks.length === 0) return [];
    return [
      {
        file: test.source.path,
        line: test.line,
        text: `The ${nameOf(test)} is deleted, or is no longer where the runner finds it.`,
        remedy: RESTORE,
      },
    ];
  }
  const objections = loosened.map(({ heir: { source }, check, how }) => ({
    file: source.path,
    line: check.line,
    text: `An assertion of the ${nameOf(test)} ${how}.`,
    remedy: RESTORE,
  }));
  const [gone] = lost;
  if (gone === undefined) return objections;
  const what = gone.inTable ? 'a case or an assertion' : 'an assertion';
  const text = `The ${nameOf(test)} has lost ${what}, which was on line ${gone.line}: it is removed, is never reached, or its failure is swallowed.`;
  return [...objections, { file: heir.source.path, line: heir.line, text, remedy: RESTORE }];
}

/** A new test may be limited to a platform. An existing one may not be silenced any further. */
function isNew(mark: Mark, forebears: Test[]): boolean {
  if (forebears.length === 0)
    return (
      mark.kind === 'focused' ||
      mark.kind === 'expected to fail' ||
      (mark.kind === 'skipped' && mark.condition === '')
    );
  return !forebears.every(({ marks }) =>
    marks.some(
      ({ kind, condition }) => kind === mark.kind && (condition === '' || condition === mark.condition),
    ),
  );
}

function silenced(test: Test, { kind, line }: Mark): Objection {
  const effect = kind === 'focused' ? ', which silences the others' : '';
  return {
    file: test.source.path,
    line,
    text: `The ${nameOf(test)} is ${kind}${effect}.`,
    remedy: 'Let every test run and count, and make the code pass it.',
  };
}

/** It would be red on the base for its imports alone, and so pass for a proof. */
function hollow(test: Test): Objection[] {
  const isHollow =
    test.checks.length > 0 &&
    test.checks.every(
      ({ relation, subject }) => relation === 'nothing' && (isConstant(subject) || truth(subject) === true),
    );
  return isHollow
    ? [
        {
          file: test.source.path,
          line: test.line,
          text: `The ${nameOf(test)} asserts nothing that can fail.`,
          remedy: 'Assert on what the code does.',
        },
      ]
    : [];
}
