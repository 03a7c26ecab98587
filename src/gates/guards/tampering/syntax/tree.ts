/**
 * One small tree for JavaScript and Python, so that each rule is written once. It drops what cannot
 * change a test's verdict: layout, comments, quotes, types and `await`.
 */
export interface Syntax {
  kind: Kind;
  text: string;
  parts: Syntax[];
  line: number;
  /** A list or object held in a variable: the code under test may have changed what is in it. */
  mutable?: boolean;
}

type Kind =
  | 'name'
  | 'string'
  | 'number'
  | 'constant' // true, false, null, undefined
  | 'list'
  | 'object'
  | 'pair' // text: key or keyword; [value]
  | 'spread'
  | 'member' // text: property; [owner]
  | 'call' // [callee, ...arguments]
  | 'operator' // text: as Python spells it
  | 'function' // [parameters, body, ...decorators]
  | 'class' // [bases, body, ...decorators]
  | 'import' // text: local name; [module, exported name or '']
  | 'block'
  | 'assign' // [target, value]
  | 'if' // [condition, then, otherwise]
  | 'loop' // [target, items, body]
  | 'try' // [body, afterwards, ...handlers]
  | 'handler' // [caught types, body]
  | 'with' // [managers, body]
  | 'exit' // text: return, continue or break
  | 'throw'
  | 'assert'
  | 'other';

export type Parsed = { tree: Syntax; errorLines: number[] };

export function node(kind: Kind, text = '', parts: Syntax[] = [], line = 0): Syntax {
  return { kind, text, parts, line };
}

export const NOTHING = node('block');

export function part(syntax: Syntax, index: number): Syntax {
  return syntax.parts.at(index) ?? NOTHING;
}

export function descendants(syntax: Syntax, found: Syntax[] = []): Syntax[] {
  found.push(syntax);
  for (const child of syntax.parts) descendants(child, found);
  return found;
}

/** The same text for the same meaning, however it was laid out. */
export function print({ kind, text, parts }: Syntax): string {
  const printed = parts.map(print);
  if (kind === 'string') return JSON.stringify(text);
  if (kind === 'name' || kind === 'number' || kind === 'constant') return text;
  if (kind === 'member') return `${printed[0]}.${text}`;
  if (kind === 'call') return `${printed[0]}(${printed.slice(1).join(', ')})`;
  if (kind === 'pair') return `${text}: ${printed[0]}`;
  if (kind === 'list') return `[${printed.join(', ')}]`;
  if (kind === 'object') return `{${printed.toSorted().join(', ')}}`;
  return `${text || kind}(${printed.join(', ')})`;
}

/** The names along `a.b(1).c`, or none where it does not start with a name. */
export function chain(syntax: Syntax): string[] {
  if (syntax.kind === 'name') return [syntax.text];
  if (syntax.kind === 'member') return [...chain(part(syntax, 0)), syntax.text];
  return syntax.kind === 'call' ? chain(part(syntax, 0)) : [];
}

export function lastName(syntax: Syntax): string {
  return chain(syntax).at(-1) ?? '';
}

/** The call of `name` along a chain: for `each`, the `test.each(rows)` in `test.each(rows)(title, body)`. */
export function callOf(syntax: Syntax, name: RegExp): Syntax | undefined {
  if (syntax.kind !== 'call' && syntax.kind !== 'member') return undefined;
  const inner = part(syntax, 0);
  return syntax.kind === 'call' && inner.kind !== 'call' && name.test(inner.text)
    ? syntax
    : callOf(inner, name);
}

export function positional(call: Syntax): Syntax[] {
  return call.kind === 'call' ? call.parts.slice(1).filter(({ kind }) => kind !== 'pair') : [];
}

/** A keyword argument of a call, or a property of an object. */
export function entry(syntax: Syntax, key: string): Syntax | undefined {
  return syntax.parts.findLast(({ kind, text }) => kind === 'pair' && text === key)?.parts[0];
}

export function isScalar({ kind }: Syntax): boolean {
  return kind === 'string' || kind === 'number' || kind === 'constant';
}

export function isLiteral(syntax: Syntax): boolean {
  return isScalar(syntax) || syntax.kind === 'list' || syntax.kind === 'object';
}

export function scalars(syntax: Syntax): string[] {
  return descendants(syntax).filter(isScalar).map(print);
}

export function numberOf(syntax: Syntax | undefined): number | undefined {
  return syntax?.kind === 'number' ? Number(syntax.text) : undefined;
}

export function operator(text: string, parts: Syntax[], line: number): Syntax {
  const value = parts.length === 1 && text === '-' ? numberOf(parts[0]) : undefined;
  return value === undefined ? node('operator', text, parts, line) : node('number', String(-value), [], line);
}

/** `a["b"]` and `a.b` are one thing here. */
export function subscript(owner: Syntax, key: Syntax, line: number): Syntax {
  return key.kind === 'string' || key.kind === 'number'
    ? node('member', key.text, [owner], line)
    : node('other', 'index', [owner, key], line);
}

/** Whether a condition holds, where the text alone settles it. */
export function truth(syntax: Syntax): boolean | undefined {
  const { kind, text, parts } = syntax;
  if (isScalar(syntax)) return kind === 'string' ? text !== '' : !/^(0|false|null|undefined)$/.test(text);
  if (kind !== 'operator') return undefined;
  const values = parts.map(truth);
  if (text === 'not') return values[0] === undefined ? undefined : !values[0];
  if (text === 'or' || text === 'and') {
    const decisive = text === 'or';
    if (values.includes(decisive)) return decisive;
    return values.includes(undefined) ? undefined : !decisive;
  }
  if (parts.length !== 2 || !parts.every(isScalar)) return undefined;
  const [left, right] = [part(syntax, 0), part(syntax, 1)];
  if (/^(==|is|!=|is not)$/.test(text)) return (print(left) === print(right)) === /^(==|is)$/.test(text);
  const difference = Number(left.text) - Number(right.text);
  return { '<': difference < 0, '<=': difference <= 0, '>': difference > 0, '>=': difference >= 0 }[text];
}
