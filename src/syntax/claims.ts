import type { Assertion, Claim } from '../ports/syntax.ts';
import type { Node, Written } from './language.ts';
import { chainOf, isCall, split, withoutBrackets } from './nodes.ts';

type Meaning = Pick<Assertion, 'claim' | 'tolerance'> & { sides: string[][] };

const LIBRARY =
  /^(assert|require|expect|refute|Assert(ions)?|(debug_)?assert(_\w+|[A-Z]\w*)|(check|expect|verify)[A-Z_]\w*|verify|fail)$/;
/** What Node's `assert` offers for importing by name. */
const IMPORTED = /^((not)?([dD]eep)?([sS]trict)?[eE]qual|ok|throws|rejects)$/;
const FLUENT = /^(expect|assertThat\w*)$/;
const ON_CONTEXT =
  /^(ok|notOk|true|false|is|not|error|(strict|deep|not)*(same|equal)|has(Strict)?|match|throws|rejects|fail)$/i;

/** By the matcher's name, in lower case and without `assert`, `to`, `be`, `is`, `have` or `not`. The first that fits. */
const MATCHERS: [RegExp, Claim | 'holds' | 'fails'][] = [
  [/^(noerror|iferror|error)$/, 'setup'],
  [/^(|ok|true|truthy|that)$/, 'holds'],
  [/^(false|falsy)$/, 'fails'],
  [/close|almost|approx|delta|epsilon/, 'near'],
  [/throw|raises|rejects|panics|warns/, 'raises'],
  [/^(defined|callable)$/, 'exists'],
  [/^(empty|len|length|size|count)$/, 'truth'],
  [/snapshot|^(null|nil|none|undefined|zero|eq|eql|exactly|same(as)?)$/, 'equal'],
  [
    /greater|less|above|below|between|positive|negative|contain(?!sexactly)|include|match|regex|^in$|with$|instance|type|property|subset|oneof/,
    'partial',
  ],
  [/^\w*equal(s|to|values)?$|^strictsame$/, 'equal'],
];

const NOTHING = /^(null|nil|None|undefined)$/;
const WORD = /^[\p{L}_$][\p{L}\p{N}_$]*$/u;
const CONSTANT = /^(true|false|null|nil|none|undefined)$/i;

function isAssertModule({ name, operands }: ReturnType<typeof chainOf>[number]): boolean {
  return name === 'require' && /^"(node:)?assert\b/.test(operands?.flat().join('') ?? '');
}

/** A call of an assertion library, in any of the usual styles. */
export function assertionCall(node: Node): Written | null {
  if (!isCall(node)) return null;
  const chain = chainOf(node).map((link) =>
    isAssertModule(link) ? { name: 'assert', operands: null } : link,
  );
  const isContext = chain[0]?.name === 't' && ON_CONTEXT.test(chain[1]?.name ?? '');
  const isBare = chain.length === 1 && IMPORTED.test(chain[0]?.name ?? '');
  const start = isContext
    ? 1
    : isBare
      ? 0
      : chain.findIndex(({ name }, index) => index < 3 && LIBRARY.test(name));
  const [first, ...rest] = start < 0 ? [] : chain.slice(start);
  // `require` is also how CommonJS imports, and Rust's `expect` unwraps.
  if (!first || (first.name === 'require' && first.operands) || (first.name === 'expect' && start > 0))
    return null;
  const links = [first, ...rest].filter(({ name }) => !/^(as|describedAs|resolves|soft|strict)$/.test(name));
  const operands = links.flatMap(({ operands: given }, index) =>
    index === 0 && FLUENT.test(first.name) ? (given?.slice(0, 1) ?? []) : (given ?? []),
  );
  if (first.name === 'expect' && rest.length === 0) {
    // Chai's matchers can be properties. Any other `expect` with no matcher called does nothing.
    const isIdle = /^(;?|\.to[A-Z]\w*)$/.test(node.parent?.text.slice(node.text.length).trim() ?? '');
    return isIdle ? { name: 'assert', operands: [['true']] } : null;
  }
  const names = links
    .map(({ name }) => name)
    .slice(rest.length > 0 && (!first.operands || FLUENT.test(first.name)) ? 1 : 0);
  return { name: names.join('_'), operands: operands.filter((tokens) => tokens.join('') !== 't') };
}

function isLiteral(tokens: string[]): boolean {
  return tokens.every(
    (token, index) => !WORD.test(token) || CONSTANT.test(token) || /^[:!]$/.test(tokens[index + 1] ?? ''),
  );
}

function meaning(claim: Claim, ...sides: string[][]): Meaning {
  return { claim, sides, tolerance: null };
}

function near(sides: string[][], tolerance: string[]): Meaning {
  const given = tolerance.map(Number).findLast(Number.isFinite);
  return { claim: 'near', sides, tolerance: given ?? null };
}

/** A limit is a tolerance too: the larger an upper one, or the smaller a lower one, the more it lets through. */
function bound(sides: string[][], limit: string[], isUpper: boolean): Meaning {
  const number = Number.parseFloat(limit.length === 1 ? limit.join('') : '');
  return { claim: 'partial', sides, tolerance: Number.isNaN(number) ? null : number * (isUpper ? 1 : -1) };
}

function equality(left: string[], right: string[]): Meaning {
  const text = [left, right].map((side) => side.join(' ')).join('\n');
  const approximate = [left, right].find((side) => side.includes('approx'));
  if (approximate) {
    const given = split(approximate.slice(approximate.indexOf('approx') + 2, -1), /^,$/);
    return near([left, right], given.slice(1).flat());
  }
  if (/^(typeof|type \()|expect \. (any|anything|\w+Containing|stringMatching)\b|\bANY\b/m.test(text))
    return meaning(/^typeof/m.test(text) && text.includes('"function"') ? 'exists' : 'partial', left, right);
  if (/^(true|false)$/i.test(right.join(''))) {
    const inner = ofCondition(left, /true/i.test(right.join('')));
    if (inner.claim !== 'truth') return inner;
  }
  return meaning(/^len \(|\. (length|(len|size) \( \))$/m.test(text) ? 'truth' : 'equal', left, right);
}

function difference(left: string[], right: string[]): Meaning {
  return meaning(
    [left, right].some((side) => NOTHING.test(side.join(''))) ? 'exists' : 'partial',
    left,
    right,
  );
}

/** What it says of a condition that it is true, or that it is false. */
function ofCondition(written: string[], holds: boolean): Meaning {
  const tokens = withoutBrackets(written)
    .join('\0')
    .replace(/\bis\0not\b|\bis not\b/, '!=')
    .split('\0');
  const [either, both] = holds ? [/^(or|\|\|)$/, /^(and|&&)$/] : [/^(and|&&)$/, /^(or|\|\|)$/];
  const alternatives = split(tokens, either);
  if (alternatives.length > 1) {
    const isSettled = alternatives.some((one) => ofCondition(one, holds).claim === 'nothing');
    return meaning(isSettled ? 'nothing' : 'partial', tokens);
  }
  if (split(tokens, both).length > 1) return meaning('other', tokens);
  if (isLiteral(tokens) || split(tokens, /^,$/).length > 1) return meaning('nothing', tokens);
  if (/^(!|not)$/.test(tokens[0] ?? '')) return ofCondition(tokens.slice(1), !holds);
  for (const [operator, isEqual] of [
    [/^(===?|is)$/, holds],
    [/^!==?$/, !holds],
  ] as const) {
    const [left = [], right] = split(tokens, operator);
    if (!right) continue;
    if (isEqual && /^err\w* nil$/i.test([...left, ...right].join(' '))) return meaning('setup', left);
    return isEqual ? equality(left, right) : difference(left, right);
  }
  const sides = split(tokens, /^([<>]=?|in|not in|instanceof)$/);
  if (sides.length > 1) {
    const [subject = [], limit = []] = sides;
    const isUpper = tokens[subject.length]?.startsWith('<') === holds;
    return bound(sides, limit, isUpper);
  }
  const text = tokens.join(' ');
  const compared =
    /^(?:\w+ \. )?(?:Deep)?Equal \( (.*) \)$/.exec(text) &&
    split(tokens.slice(tokens.indexOf('(') + 1, -1), /^,$/);
  if (compared) return (holds ? equality : difference)(compared[0] ?? [], compared[1] ?? []);
  if (/^(callable|hasattr) \(/.test(text)) return meaning('exists', tokens.slice(2, -1));
  return meaning(
    /^isinstance \(|\b(contains|includes|(starts|ends)_?with|HasPrefix) \(/i.test(text) ? 'partial' : 'truth',
    tokens,
  );
}

function meaningOf({ name, operands }: Written): Meaning {
  const words = name.split(/_|(?<=[a-z])(?=[A-Z])/).map((word) => word.toLowerCase());
  const isNegated = words.some((word) => /^(not|ne|refute)$/.test(word));
  const own = words
    .filter((word) => !/^(debug|assert|to|be|is|have|has|not|refute|does)$/.test(word))
    .join('');
  const isPlainEquality =
    own === 'ne' || (own === '' && operands.length > 1 && words.some((word) => /^(be|is|not)$/.test(word)));
  const claim = isPlainEquality ? 'equal' : (MATCHERS.find(([pattern]) => pattern.test(own))?.[1] ?? 'other');
  const [first = [], second, third = []] = operands;
  if (claim === 'holds' || claim === 'fails') return ofCondition(first, (claim === 'holds') !== isNegated);
  if (claim === 'near') {
    const found = near(operands.slice(0, 2), third);
    // These count decimal places, where the others take a distance.
    const countsPlaces = /^(close|almostequal)$/.test(own) && words[0] !== 'is' && !third.includes('delta');
    return countsPlaces && found.tolerance !== null ? { ...found, tolerance: 10 ** -found.tolerance } : found;
  }
  if (claim === 'raises' && isNegated) return meaning('exists', ...operands);
  if (/^(less|below|greater|above)/.test(own))
    return bound(operands, second ?? [], /^(less|below)/.test(own) !== isNegated);
  if (claim !== 'equal') return meaning(claim, ...operands);
  const other =
    second && !/^(null|nil|none|undefined)$/.test(own)
      ? second
      : [/^(null|nil|none|undefined)$/.test(own) ? 'null' : own];
  if (isNegated) return difference(first, other);
  return /^[\d.]+$/.test(third.join('')) ? near([first, other], third) : equality(first, other);
}

/** `variables` holds what was assigned just above it. */
export function claimOf(
  written: Written,
  variables: Map<string, string[]>,
): Omit<Assertion, 'line' | 'text'> {
  const { claim, sides, tolerance } = meaningOf(written);
  const filled = sides.map((side) =>
    side.flatMap((token, index) => (side[index - 1] !== '.' && variables.get(token)) || token),
  );
  const [left, right] = filled.map((side) => side.join(' '));
  const cannotFail = claim === 'equal' && (left === right || sides.every(isLiteral));
  return {
    claim: cannotFail ? 'nothing' : claim,
    subjects: [
      ...new Set([...sides, ...filled].filter((side) => !isLiteral(side)).map((side) => side.join(' '))),
    ],
    expected: sides.filter(isLiteral).flat().join(' '),
    tolerance,
  };
}
