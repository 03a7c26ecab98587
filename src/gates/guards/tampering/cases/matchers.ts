import {
  callOf,
  chain,
  entry,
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
import {
  claim,
  claimsOfCondition,
  close,
  comparison,
  equality,
  negate,
  toleranceOf,
  type Claim,
} from './claims.ts';

const CONSTANTS: Record<string, string> = { null: 'null', none: 'null', undefined: 'undefined', nan: 'NaN' };
const BOUNDS: Record<string, string> = {
  greaterthan: '>',
  greater: '>',
  above: '>',
  greaterthanorequal: '>=',
  greaterequal: '>=',
  least: '>=',
  lessthan: '<',
  less: '<',
  below: '<',
  lessthanorequal: '<=',
  lessequal: '<=',
  most: '<=',
};

/** The claims of a resolved call in vitest, jest, chai, node:assert, unittest, mock or supertest. None for any other. */
export function claimsOfCall(call: Syntax): Claim[] {
  const names = chain(call);
  const [root = '', name = ''] = [names[0], names.at(-1)];
  const values = positional(call);
  const [first = NOTHING, second = NOTHING] = values;
  const owner = part(part(call, 0), 0);

  if (root === 'expect') return expectation(call, names);
  if (name === 'expect' && call.kind === 'call')
    return [...claimsOfCall(owner), claim(withoutExpectations(owner), 'equals', part(call, -1))];
  if (call.kind !== 'call') return [];
  if (/^(pytest\.(raises|warns)|self\.assert(Raises|Warns)(Regex)?)$/.test(names.join('.'))) {
    const [message = NOTHING, subject = NOTHING, ...rest] = name.endsWith('Regex')
      ? values.slice(1)
      : [entry(call, 'match') ?? NOTHING, ...values.slice(1)];
    return [raises(subject === NOTHING ? subject : node('call', '', [subject, ...rest]), [first, message])];
  }
  if (/^assert_(not_|any_|has_)?(call|await)/.test(name))
    return matched(name.slice('assert'.length), owner, call.parts.slice(1), call);
  if (root === 'assert') {
    const strict = names.includes('strict') || /strict/i.test(name);
    const claims = matched(/^(assert|strict)$/.test(name) ? 'ok' : name, first, values.slice(1), call);
    return claims.map((one) => (/equal$/i.test(name) ? { ...one, strict } : one));
  }
  if (/^assert(Not)?In$/.test(name))
    return claimsOfCondition(node('operator', name === 'assertIn' ? 'in' : 'not in', [first, second]));
  if ((root === 'self' && /^assert[A-Z]/.test(name)) || /^assert_\w*(equal|allclose)$/.test(name))
    return matched(name.slice('assert'.length), first, values.slice(1), call);
  return [];
}

function withoutExpectations(request: Syntax): Syntax {
  return lastName(request) === 'expect' ? withoutExpectations(part(part(request, 0), 0)) : request;
}

function expectation(call: Syntax, names: string[]): Claim[] {
  const start = callOf(call, /^(expect|soft|poll)$/);
  const matcher = names.at(-1) ?? '';
  const isProperty = call.kind === 'member';
  // A matcher that is named but not called does nothing, except in chai.
  if (start === undefined || start === call || (isProperty && !names.includes('to'))) return [];
  const name = names.includes('rejects') && !/throw/i.test(matcher) ? 'rejects' : matcher;
  const claims = matched(name, part(start, 1), positional(call), call).map((one) =>
    /^to(Strict)?Equal$/.test(name) ? { ...one, strict: name !== 'toEqual' } : one,
  );
  return names.includes('not') ? claims.map(negate) : claims;
}

function raises(action: Syntax, details: Syntax[]): Claim {
  let subject = action;
  while (subject.parts.length > 0 && /^(function|block|exit)$/.test(subject.kind))
    subject = part(subject, -1);
  const spelled = details.flatMap((detail) =>
    detail.kind === 'call' && lastName(detail).endsWith('Error') ? detail.parts : [detail],
  );
  return claim(
    subject,
    'raises',
    node(
      'list',
      '',
      spelled.filter((detail) => detail !== NOTHING),
    ),
  );
}

/** Libraries differ in a matcher's prefix and case far more than in its meaning. */
function matched(matcher: string, subject: Syntax, values: Syntax[], call: Syntax): Claim[] {
  const spelled = matcher
    .replaceAll('_', '')
    .replace(/^(toBe|toHaveBeen|toHave|to|is|Is)(?=[A-Z])/, '')
    .toLowerCase();
  const name = spelled.replace(/^(doesnot|not)(?!hing)/, '');
  const claims = affirmed(name, subject, values, call);
  return name === spelled ? claims : claims.map(negate);
}

function affirmed(name: string, subject: Syntax, values: Syntax[], call: Syntax): Claim[] {
  const [expected = NOTHING, precision] = values;
  const symbol = BOUNDS[name];
  const constant = CONSTANTS[name];
  if (symbol !== undefined) return comparison(subject, symbol, expected);
  if (constant !== undefined) return [equality(subject, node('constant', constant))];

  if (/^(ok|true|truthy)$/.test(name)) return claimsOfCondition(subject);
  if (/^(false|falsy)$/.test(name)) return claimsOfCondition(subject).map(negate);
  if (/^(defined|exists?)$/.test(name)) return [claim(subject, 'exists')];
  if (/^(|be|is|eql?|(deep|strict|deepstrict|list|dict|set|tuple|sequence|multiline)?equals?)$/.test(name)) {
    if (subject.kind !== 'operator' || !/^(true|false)$/.test(print(expected)))
      return [equality(subject, expected)];
    return claimsOfCondition(subject).map((one) => (truth(expected) === true ? one : negate(one)));
  }
  if (name === 'closeto') return [close(subject, expected, 0.5 / 10 ** (numberOf(precision) ?? 2))];
  if (/almostequal|allclose/.test(name)) {
    const places = numberOf(entry(call, 'places') ?? entry(call, 'decimal') ?? precision);
    return [close(subject, expected, places === undefined ? toleranceOf(call) : 0.5 / 10 ** places)];
  }
  if (/^(throws?|rejects?$)/.test(name)) return [raises(subject, [expected])];
  if (/^length(of)?$/.test(name)) return [claim(subject, 'size', expected)];
  if (/^(instance(of)?|typeof|an?)$/.test(name)) return [claim(subject, 'type', expected)];
  if (name === 'property' && precision !== undefined && isScalar(expected))
    return [equality(node('member', expected.text, [subject]), precision)];
  if (
    /^(contain(equal)?|includes?|match(object)?|regex|property|partialdeepstrictequal|anycall|hascalls)$/.test(
      name,
    )
  )
    return [claim(subject, 'contains', expected)];
  if (/^(oneof|satisfy)$/.test(name)) return [claim(subject, 'either', expected)];
  if (/^(called|awaited)$/.test(name)) return [claim(subject, 'truthy')];
  if (/^(called|awaited)(times|once)$/.test(name))
    return [claim(subject, 'size', values[0] ?? node('number', '1'))];
  if (name === 'fail') return [];
  // Any other matcher, a project's own included, is taken to be exact when it is given something to compare.
  if (values.length === 0 && !name.endsWith('with')) return [claim(subject, 'truthy', node('name', name))];
  return [equality(subject, values.length === 1 ? expected : node('list', '', values))];
}
