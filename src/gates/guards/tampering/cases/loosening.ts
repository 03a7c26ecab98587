import { descendants, isScalar, lastName, numberOf, print, scalars, type Syntax } from '../syntax/tree.ts';
import { isConstant, STRENGTH } from './claims.ts';
import type { Check } from './model.ts';

const ANY_ERROR = /^(Exception|BaseException|Error)$/;
const PARENT_ERRORS: Record<string, RegExp> = {
  LookupError: /^(Key|Index)Error$/,
  ArithmeticError: /^(ZeroDivision|Overflow)Error$/,
  OSError: /^(File\w+|Permission|Timeout|Connection\w*)Error$/,
};
/** The default of `toBeCloseTo`: enough for floating point, too little to hide a wrong answer. */
const ROUNDING = 0.005;

/** How `after` accepts more than `before` did. A different expected value is a change of behaviour, not a loosening. */
export function loosening(before: Check, after: Check): string | undefined {
  if (after.conditions > before.conditions) return 'now runs only under a condition';
  const couldFail =
    before.relation !== 'nothing' || (isConstant(after.subject) && !isConstant(before.subject));
  if (after.relation === 'nothing' && couldFail) return 'can no longer fail';
  const isNewFraction =
    before.relation === 'equals' &&
    (after.tolerance ?? Infinity) <= ROUNDING &&
    print(before.expected) !== print(after.expected);
  if (STRENGTH[after.relation] < STRENGTH[before.relation] && !isNewFraction)
    return 'is replaced by a weaker one';
  if (before.relation !== after.relation) return undefined;
  if (before.strict === true && after.strict === false) return 'is no longer strict';
  if (isWider(before, after)) return 'has a wider tolerance or bound';
  if (before.relation === 'raises')
    return broaderError(before.expected, after.expected) ? 'accepts a broader error' : undefined;
  if (before.relation === 'contains' && asksLess(before.expected, after.expected))
    return 'matches less than it did';
  return before.relation === 'either' && scalars(after.expected).length > scalars(before.expected).length
    ? 'accepts more alternatives'
    : undefined;
}

function isWider(before: Check, after: Check): boolean {
  const shift = (numberOf(after.expected) ?? NaN) - (numberOf(before.expected) ?? NaN);
  if (before.relation === 'above') return shift < 0;
  if (before.relation === 'below') return shift > 0;
  // A relative tolerance grows with the expected value.
  const growth = Math.abs((numberOf(after.expected) ?? 1) / (numberOf(before.expected) || 1));
  return (after.tolerance ?? 0) > (before.tolerance ?? 0) * Math.max(1, growth) * 1.001;
}

function asksLess(before: Syntax, after: Syntax): boolean {
  if (before.kind === 'string' && after.kind === 'string')
    return (
      before.text !== after.text &&
      (before.text.includes(after.text) || after.text.startsWith(`${before.text}|`))
    );
  return descendants(after).filter(isScalar).length < descendants(before).filter(isScalar).length;
}

function broaderError(before: Syntax, after: Syntax): boolean {
  const types = (details: Syntax): string[] =>
    details.parts
      .flatMap((one) => (one.kind === 'list' ? one.parts : [one]))
      .filter(({ kind }) => kind === 'name' || kind === 'member')
      .map(lastName);
  const message = (details: Syntax): Syntax | undefined =>
    descendants(details).find(({ kind }) => kind === 'string');
  const [was, is] = [types(before), types(after)];
  const [said, says] = [message(before), message(after)];
  const isSpecific = (names: string[]): boolean =>
    names.length > 0 && !names.some((name) => ANY_ERROR.test(name));

  if (after.parts.length === 0) return before.parts.some((one) => !ANY_ERROR.test(print(one)));
  if (isSpecific(was) && is.length > 0 && (!isSpecific(is) || is.length > was.length)) return true;
  if (is.some((name) => was.some((old) => PARENT_ERRORS[name]?.test(old)))) return true;
  if (said === undefined) return false;
  if (says === undefined)
    return (
      after.parts.every(({ kind }) => kind !== 'call' && kind !== 'other') &&
      (was.length > 0 || !isSpecific(is))
    );
  return asksLess(said, says) || /^\.?[*+]?$/.test(says.text);
}
