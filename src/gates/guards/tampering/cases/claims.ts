import {
  chain,
  descendants,
  entry,
  isLiteral,
  isScalar,
  lastName,
  node,
  NOTHING,
  numberOf,
  part,
  positional,
  print,
  truth,
  type Syntax,
} from '../syntax/tree.ts';

/** How much an assertion pins down, from nothing at all to the exact value. */
export const STRENGTH = {
  nothing: 0,
  runs: 1,
  exists: 2,
  either: 2,
  differs: 3,
  type: 3,
  truthy: 4,
  falsy: 4,
  above: 5,
  below: 5,
  size: 6,
  contains: 6,
  lacks: 6,
  close: 7,
  equals: 8,
  raises: 8,
  helper: 8,
};
export type Relation = keyof typeof STRENGTH;

/** What one assertion says, whichever library spells it. */
export interface Claim {
  subject: Syntax;
  relation: Relation;
  expected: Syntax;
  tolerance?: number;
  /** Set only where a library offers both a strict and a lax comparison. */
  strict?: boolean;
}

const OPPOSITES: Partial<Record<Relation, Relation>> = {
  equals: 'differs',
  differs: 'equals',
  close: 'differs',
  size: 'differs',
  truthy: 'falsy',
  falsy: 'truthy',
  above: 'below',
  below: 'above',
  contains: 'lacks',
  lacks: 'contains',
  raises: 'runs',
  exists: 'equals',
};
const WILDCARD = /^(expect\.(any|anything|\w+Containing|stringMatching)|(.*\.)?ANY)$/;
const NULL = node('constant', 'null');

export function isConstant(syntax: Syntax): boolean {
  return isScalar(syntax) || (syntax.kind === 'operator' && syntax.parts.every(isConstant));
}

export function claim(subject: Syntax, relation: Relation, expected = NOTHING): Claim {
  const isSettled = isConstant(subject) && (expected === NOTHING || isConstant(expected));
  const isAnyLength = relation === 'above' && sizeOf(subject) !== undefined && (numberOf(expected) ?? 0) < 0;
  const isAnything =
    relation === 'contains' && expected !== NOTHING && /^(""|"\.[*+]?"|\{\}|\[\])$/.test(print(expected));
  return { subject, relation: isSettled || isAnyLength || isAnything ? 'nothing' : relation, expected };
}

export function negate(original: Claim): Claim {
  const { relation, expected } = original;
  if (relation === 'equals' && /^(null|undefined)$/.test(print(expected)))
    return claim(original.subject, 'exists');
  return {
    ...original,
    relation: OPPOSITES[relation] ?? relation,
    expected: relation === 'exists' ? NULL : expected,
  };
}

export function close(subject: Syntax, expected: Syntax, tolerance: number): Claim {
  return { ...claim(subject, 'close', expected), tolerance };
}

/** `x >= 1` is kept as `x > 0.999…`, so that two bounds compare as numbers. */
export function bound(subject: Syntax, symbol: string, limit: Syntax): Claim {
  const isAbove = symbol.startsWith('>');
  const value = numberOf(limit);
  if (value === undefined || !symbol.endsWith('=')) return claim(subject, isAbove ? 'above' : 'below', limit);
  return claim(subject, isAbove ? 'above' : 'below', {
    ...limit,
    text: String(value + (isAbove ? -1e-9 : 1e-9)),
  });
}

export function equality(left: Syntax, right: Syntax): Claim {
  const isExpectation = (side: Syntax): boolean => isLiteral(side) || lastName(side) === 'approx';
  const [subject, expected] = isExpectation(left) && !isExpectation(right) ? [right, left] : [left, right];
  const [wrapped = NOTHING, digits] = positional(subject);
  const wrapper =
    subject.kind === 'call' ? chain(subject).join('.') : subject.kind === 'operator' ? subject.text : '';
  const sized = sizeOf(subject);

  if (print(subject) === print(expected)) return claim(subject, 'nothing', expected);
  if (/^(approx|closeTo)$/.test(lastName(expected)))
    return close(subject, part(expected, 1), toleranceOf(expected));
  const hasFallback = subject.kind === 'if' || wrapper === 'or' || wrapper === '??';
  if (hasFallback && subject.parts.some((one) => print(one) === print(expected)))
    return claim(part(subject, 0), 'either', expected);
  if (sized !== undefined) return claim(sized, 'size', expected);
  if (/^(type|typeof)$/.test(wrapper)) return claim(part(subject, -1), 'type', expected);
  if (/^(bool|Boolean)$/.test(wrapper)) return claim(wrapped, 'truthy');
  if (/^(Math\.)?round$/.test(wrapper)) return close(wrapped, expected, 0.5 / 10 ** (numberOf(digits) ?? 0));
  const hasWildcard = descendants(expected).some((one) => WILDCARD.test(chain(one).join('.')));
  if (!hasWildcard) return claim(subject, 'equals', expected);
  return claim(subject, /^(any|anything|ANY)$/.test(lastName(expected)) ? 'exists' : 'contains', expected);
}

/** The claims in `assert condition`. */
export function claimsOfCondition(condition: Syntax): Claim[] {
  const [left, right] = [part(condition, 0), part(condition, 1)];
  if (truth(condition) !== undefined || condition.kind === 'list') return [claim(condition, 'nothing')];
  if (condition.kind === 'call') return [claimOfPredicate(condition)];
  if (condition.kind !== 'operator') return [claim(condition, 'truthy')];

  switch (condition.text) {
    case 'and':
      return condition.parts.flatMap(claimsOfCondition);
    case 'or':
      return [claim(claimsOfCondition(left)[0]?.subject ?? left, 'either', condition)];
    case 'not':
      return claimsOfCondition(left).map(negate);
    case '==':
      return /^(true|false)$/.test(print(right))
        ? [claim(left, truth(right) === true ? 'truthy' : 'falsy')]
        : [equality(left, right)];
    case 'is':
      return [equality(left, right)];
    case '!=':
    case 'is not':
      return [negate(equality(left, right))];
    case 'in':
      return [
        isLiteral(right) && !isLiteral(left) ? claim(left, 'either', right) : claim(right, 'contains', left),
      ];
    case 'not in':
      return [claim(right, 'lacks', left)];
    case 'instanceof':
      return [claim(left, 'type', right)];
    case '<':
    case '<=':
    case '>':
    case '>=':
      return comparison(left, condition.text, right);
    default:
      return [claim(condition, 'truthy')];
  }
}

export function comparison(left: Syntax, symbol: string, right: Syntax): Claim[] {
  if (left.kind === 'operator' && /^[<>]=?$/.test(left.text))
    return [...claimsOfCondition(left), ...comparison(part(left, 1), symbol, right)];
  if (isScalar(left) && !isScalar(right))
    return [
      bound(
        right,
        symbol.replace(/[<>]/, (sign) => (sign === '<' ? '>' : '<')),
        left,
      ),
    ];
  const gap = part(left, 1);
  const limit = numberOf(right);
  if (lastName(left) === 'abs' && gap.text === '-' && limit !== undefined)
    return [close(part(gap, 0), part(gap, 1), limit)];
  const sized = sizeOf(left);
  return [
    sized !== undefined && /^(>0|>=1)$/.test(`${symbol}${limit}`)
      ? claim(sized, 'truthy')
      : bound(left, symbol, right),
  ];
}

function claimOfPredicate(call: Syntax): Claim {
  const name = lastName(call);
  const [first = NOTHING, second = NOTHING] = positional(call);
  const owner = part(part(call, 0), 0);
  if (/^(isinstance|hasattr|callable|isArray)$/.test(name)) return claim(first, 'type', second);
  if (/^(isclose|allclose)$/.test(name)) return close(first, second, toleranceOf(call));
  if (/^(startswith|endswith|includes)$/i.test(name)) return claim(owner, 'contains', first);
  if (owner.text === 're') return claim(second, 'contains', first);
  return claim(call, /^(any|some)$/.test(name) ? 'either' : 'truthy');
}

function sizeOf(subject: Syntax): Syntax | undefined {
  if (subject.kind === 'member' && subject.text === 'length') return part(subject, 0);
  return subject.kind === 'call' && print(part(subject, 0)) === 'len' ? part(subject, 1) : undefined;
}

/** As an absolute distance, so that relative and absolute tolerances compare. */
export function toleranceOf(call: Syntax): number {
  const values = positional(call);
  const isApprox = lastName(call) === 'approx';
  const size = Math.abs(numberOf(values[isApprox ? 0 : 1]) ?? 1) || 1;
  const given = (...keys: string[]): number[] =>
    keys.flatMap((key) => entry(call, key) ?? []).map((value) => numberOf(value) ?? Infinity);
  const relative = [
    ...given('rel', 'rel_tol', 'rtol'),
    ...(isApprox ? values.slice(1).map((one) => numberOf(one) ?? Infinity) : []),
  ];
  const stated = [...given('abs', 'abs_tol', 'atol', 'delta'), ...relative.map((share) => share * size)];
  return stated.length === 0 ? 1e-6 * size : Math.max(...stated);
}
