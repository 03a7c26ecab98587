import { descendants, isScalar, lastName, NOTHING, print, scalars, type Syntax } from '../syntax/tree.ts';
import type { Check } from './model.ts';

/** The ways in which an assertion after a change can be the heir of one before it. */
export type Likeness = (before: Check, after: Check) => boolean;

export function fingerprint({ subject, relation, expected, tolerance, strict, conditions }: Check): string {
  return [print(subject), relation, print(expected), tolerance, strict, conditions].join('\0');
}

function isSubset(some: string[], all: string[]): boolean {
  return some.every((one) => all.includes(one));
}

function holds(whole: Syntax, piece: Syntax): boolean {
  const printed = print(piece);
  return descendants(whole).some(
    (one) => one.kind === piece.kind && one.text === piece.text && print(one) === printed,
  );
}

export const sameSubject: Likeness = (before, after) => print(before.subject) === print(after.subject);

export const sameSetup: Likeness = (before, after) =>
  isSubset(before.setup, [...after.setup, ...scalars(after.subject)]);

const sameExpectation: Likeness = (before, after) => print(before.expected) === print(after.expected);

const sameCall: Likeness = (before, after) => lastName(before.subject) === lastName(after.subject);

const keepsInputs: Likeness = (before, after) =>
  isSubset(scalars(before.subject), [...scalars(after.subject), ...after.setup]);

/** The same inputs and outcome, where the function is renamed or takes more arguments. */
export function sameExample(before: Check, after: Check, namesInUse: Set<string>): boolean {
  const isRenamed = !namesInUse.has(lastName(before.subject));
  const values = [...scalars(before.subject), ...before.setup, ...scalars(before.expected)];
  return (
    values.length > 0 &&
    (sameCall(before, after) || isRenamed) &&
    keepsInputs(before, after) &&
    sameExpectation(before, after)
  );
}

/** Within one test, the call or the expected value may be updated. In a table, a row that keeps neither is another row. */
export const updated: Likeness = (before, after) => {
  if (before.relation === 'runs' || before.relation === 'nothing') return true;
  if (before.inTable) return keepsInputs(before, after);
  const isProjection =
    holds(after.subject, before.subject) && before.expected.parts.length > 1 && isScalar(after.expected);
  if (isProjection) return false;
  return (
    sameCall(before, after) ||
    (sameExpectation(before, after) && (before.expected !== NOTHING || keepsInputs(before, after)))
  );
};

/** One assertion can stand for several: on the whole of a value for its fields, or a helper for its lines. */
export const subsumes: Likeness = (before, after) => {
  if (after.conditions > before.conditions) return false;
  if (before.aboutError) return after.relation === 'raises';
  if (after.relation === 'helper')
    return (
      before.relation !== 'helper' &&
      after.subject.parts.some((value) => !isScalar(value) && holds(before.subject, value))
    );
  if (before.relation === 'runs')
    return after.relation !== 'nothing' && before.subject.parts.some((step) => holds(after.subject, step));
  const isWhole =
    after.relation === 'equals' || (after.relation === 'contains' && after.expected.kind === 'object');
  if (!isWhole || !holds(before.subject, after.subject)) return false;
  if (sameSubject(before, after))
    return after.relation === 'equals' && before.relation !== 'equals' && before.relation !== 'raises';
  const isNamed =
    after.expected.kind !== 'object' ||
    after.relation === 'equals' ||
    descendants(after.expected).some(({ text }) => text === lastName(before.subject));
  return after.expected.parts.length > 0 && isNamed;
};

/** The reverse: a comparison of a whole value, spelled out for each of its fields. */
export function isSpelledOut(before: Check, afters: Check[]): boolean {
  const fields = afters.filter(
    (after) =>
      after.relation === 'equals' &&
      after.subject.kind === 'member' &&
      after.conditions <= before.conditions &&
      !sameSubject(before, after) &&
      holds(after.subject, before.subject),
  );
  return before.expected.parts.length > 0 && fields.length >= before.expected.parts.length;
}
