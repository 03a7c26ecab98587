import type { Assertion, Claim } from '../../../ports/syntax.ts';
import type { Objection } from '../../../run/finding.ts';
import { isNamesake, type Fate } from '../../proof/fates.ts';
import type { TestEdits, WrittenTest } from '../../proof/test-edits.ts';
import type { TestName } from '../../proof/test-names.ts';

export const RESTORE =
  'Restore it and make the code pass it. If the ticket makes it wrong, answer with its name in `changesTests`, so that a person can approve.';

/** The claims that say less than each. */
const WEAKER: Partial<Record<Claim, Claim[]>> = {
  equal: ['near', 'truth', 'partial', 'exists', 'nothing'],
  near: ['truth', 'partial', 'exists', 'nothing'],
  truth: ['nothing'],
  partial: ['exists', 'nothing'],
  raises: ['exists', 'nothing'],
};

/** `xs == []` and `not xs` say the same for every value that the test will meet. */
const EMPTY = /^(\[ \]|\{ \}|\( \)|""|0|vec ! \[ \]|true|false|null|nil|none|undefined)?$/i;
const ANY_ERROR = /\b(Exception|BaseException|Throwable|Error)\b/;

/** Only what is certain. Whether an edit that passes here hides anything is found by running the old tests. */
export function judgeTests(edits: TestEdits, isReleased: (test: TestName) => boolean): Objection[] {
  // What cannot be parsed is left to the run.
  const isRead = ({ holder }: WrittenTest): boolean =>
    !holder.after?.hasErrors || (holder.before?.hasErrors ?? true);
  return [
    ...edits.fates
      .filter(({ test }) => isRead(test) && !isReleased(test))
      .flatMap((fate) => weakened(fate, edits)),
    ...edits.after.flatMap((test) => silenced(test, edits, isReleased(test))),
  ];
}

function nameOf({ titles, isHelper }: WrittenTest): string {
  return `${isHelper ? 'helper' : 'test'} "${titles.join(' > ')}"`;
}

/** A new test may be limited to a platform. An existing one may not be silenced any further. */
function silenced(test: WrittenTest, { fates }: TestEdits, isReleased: boolean): Objection[] {
  const forebears = fates
    .filter(({ heirs, isCertain }) => isCertain && heirs.includes(test))
    .map((fate) => fate.test);
  if (test.isHelper && forebears.length === 0) return [];
  const mark = test.marks.find(({ kind, isConditional }) => {
    if (isReleased && kind !== 'focused') return false;
    if (forebears.length === 0) return !isConditional;
    return !forebears.some(({ marks }) =>
      marks.some((old) => old.kind === kind && (isConditional || !old.isConditional)),
    );
  });
  if (!mark || (test.isHelper && mark.isConditional)) return [];
  const effect = mark.kind === 'focused' ? ', which silences the others' : '';
  const remedy = 'Let every test run and count, and make the code pass it.';
  return [
    { file: test.file, line: mark.line, text: `The ${nameOf(test)} is ${mark.kind}${effect}.`, remedy },
  ];
}

function weakened({ test, heirs }: Fate, { before, after, touched }: TestEdits): Objection[] {
  const objection = ({ file }: WrittenTest, line: number, text: string): Objection[] => [
    { file, line, text, remedy: RESTORE },
  ];
  const [heir] = heirs;
  if (!heir) {
    const neverRan = test.marks.some(({ kind, isConditional }) => kind === 'skipped' && !isConditional);
    if (test.isHelper || neverRan) return [];
    return objection(
      test,
      test.line,
      `The ${nameOf(test)} is deleted, or is no longer where the runner finds it.`,
    );
  }

  const gainedBy = (now: WrittenTest): Assertion[] => {
    const had = heirs.includes(now) ? [test] : before.filter((old) => isNamesake(old, now));
    return now.assertions.filter(
      ({ text }) => !had.some((old) => old.assertions.some((one) => one.text === text)),
    );
  };
  // An assertion may have moved to a helper or to another test.
  const kept = new Set(
    [...heirs.flatMap(({ assertions }) => assertions), ...touched.flatMap(gainedBy)].map(({ text }) => text),
  );
  const lost = test.assertions.filter(
    ({ text, claim }) => !kept.has(text) && claim !== 'setup' && claim !== 'nothing',
  );
  const gained = heirs.flatMap(gainedBy);
  for (const old of lost) {
    const rivals = gained.filter((one) => isAboutTheSame(one, old));
    const [rival] = rivals;
    if (rival && rivals.every((one) => isWeaker(one, old)))
      return objection(
        heir,
        rival.line,
        `An assertion of the ${nameOf(test)} ${rival.claim === 'nothing' ? 'can no longer fail' : 'is weaker than it was'}.`,
      );
  }

  const isAssertingHelper = (name: string): boolean =>
    after.some(
      ({ isHelper, titles, assertions }) => isHelper && titles.at(-1) === name && assertions.length > 0,
    );
  const isReplaced =
    gained.some(({ claim }) => claim !== 'nothing') ||
    heirs.some(
      ({ calls, mayAssert }) =>
        (mayAssert && !test.mayAssert) ||
        calls.some((name) => !test.calls.includes(name) && isAssertingHelper(name)),
    ) ||
    touched.some(
      (other) => other.holder === heir.holder && isNested(other, heir) && gainedBy(other).length > 0,
    );
  const [gone] = lost;
  if (!gone || isReplaced) return [];
  const text = `The ${nameOf(test)} has lost an assertion, which was on line ${gone.line}: it is removed, is never reached, or its failure is swallowed.`;
  return objection(heir, heir.line, text);
}

function isAboutTheSame(now: Assertion, old: Assertion): boolean {
  // What is expected to raise may be a block, which is no subject.
  if (now.claim === 'raises' && old.claim === 'raises' && ANY_ERROR.test(now.text)) return true;
  return old.subjects.some((subject) => now.subjects.some((one) => ` ${one} `.includes(` ${subject} `)));
}

function isNested(inner: WrittenTest, outer: WrittenTest): boolean {
  return inner !== outer && inner.line >= outer.line && inner.endLine <= outer.endLine;
}

function isWeaker(now: Assertion, old: Assertion): boolean {
  if (now.claim === old.claim && now.tolerance !== null && old.tolerance !== null)
    return now.tolerance > old.tolerance;
  if (now.claim === 'raises' && old.claim === 'raises')
    return (ANY_ERROR.test(now.text) && !ANY_ERROR.test(old.text)) || old.text.startsWith(`${now.text} ;`);
  if (now.claim === 'truth' && EMPTY.test(old.expected) && old.expected !== '') return false;
  return WEAKER[old.claim]?.includes(now.claim) ?? false;
}
