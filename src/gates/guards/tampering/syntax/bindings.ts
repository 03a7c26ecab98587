import { entry, isScalar, node, NOTHING, part, print, subscript, truth, type Syntax } from './tree.ts';

const TEST_LIBRARIES = /^(vitest|@jest\/globals|bun:test|chai|@playwright\/test)$/;
/** Values are written into each other, so without a bound a few lines could double in size again and again. */
const LONGEST_VALUE = 2_000;
const LONGEST_TABLE = 500_000;

/** What names stand for, so that a variable, an alias or a row of a table reads the same as the value itself. */
export class Bindings {
  readonly #values = new Map<string, Syntax>();
  readonly #outer: Bindings | undefined;

  constructor(outer?: Bindings) {
    this.#outer = outer;
  }

  get(name: string): Syntax | undefined {
    const value = this.#values.get(name) ?? this.#outer?.get(name);
    return value === NOTHING ? undefined : value;
  }

  /** Binds a name or a pattern to a resolved value. `NOTHING` makes it unknown. */
  bind(target: Syntax, value: Syntax): void {
    if (target.kind === 'name') {
      const limit = value.kind === 'list' || value.kind === 'object' ? LONGEST_TABLE : LONGEST_VALUE;
      const fits = value.kind === 'function' || value.kind === 'class' || print(value).length <= limit;
      this.#values.set(target.text, fits ? value : NOTHING);
    } else if (target.kind === 'assign') {
      this.bind(part(target, 0), value === NOTHING ? this.resolve(part(target, 1)) : value);
    } else if (target.kind === 'list' || target.kind === 'object') {
      target.parts.forEach((item, index) => {
        const [key, inner] = item.kind === 'pair' ? [item.text, part(item, 0)] : [String(index), item];
        this.bind(inner, value === NOTHING ? NOTHING : pick(value, key));
      });
    }
  }

  set(name: string, value: Syntax): void {
    this.bind(node('name', name), value);
  }

  /** Makes the name a test library's own, whatever it was imported as. */
  import(statement: Syntax): void {
    const [module, name] = [part(statement, 0).text.replace(/^node:/, ''), part(statement, 1).text];
    const spell = (...names: string[]): void => {
      const [root = '', ...members] = names.filter((one) => one !== '');
      this.set(
        statement.text,
        members.reduce((owner, member) => node('member', member, [owner]), node('name', root)),
      );
    };
    if (/^(pytest|unittest|assert|contextlib|sys|os)\b/.test(module)) spell(...module.split(/[./]/), name);
    else if (module === 'test') spell(/^(skip|only|todo|)$/.test(name) ? 'test' : '', name);
    else if (TEST_LIBRARIES.test(module)) spell(name || CONTEXT.text);
    else if (name !== '' && this.get(name) !== undefined) this.set(statement.text, this.get(name) ?? NOTHING);
    else if (name !== '') spell(name);
  }

  resolve(syntax: Syntax): Syntax {
    if (syntax.kind === 'name') {
      const value = this.get(syntax.text);
      return value === undefined || value.kind === 'function' || value.kind === 'class' ? syntax : value;
    }
    if (syntax.parts.length === 0) return syntax;
    const resolved = {
      ...syntax,
      parts: syntax.parts.map((child) => this.resolve(child)).flatMap(spreadOut),
    };
    const [first, second] = [part(resolved, 0), part(resolved, 1)];
    if (syntax.kind === 'member') return pick(first, syntax.text);
    if (syntax.kind === 'other' && syntax.text === 'index')
      return isScalar(second) ? pick(first, second.text) : subscript(first, second, syntax.line);
    if (syntax.kind === 'if' && truth(first) !== undefined)
      return truth(first) === true ? second : part(resolved, 2);
    return syntax.kind === 'operator' && syntax.text === '+' ? joined(resolved) : resolved;
  }
}

/** The object that a runner hands to a test, or a test library imported whole. */
export const CONTEXT = node('name', '$context');

function pick(owner: Syntax, key: string): Syntax {
  if (owner.text === CONTEXT.text && /^(expect|assert|test|it|describe)$/.test(key)) return node('name', key);
  const isPlainList = owner.kind === 'list' && owner.parts.every(({ kind }) => kind !== 'spread');
  const found =
    owner.kind === 'object' ? entry(owner, key) : isPlainList ? owner.parts[Number(key)] : undefined;
  return found === undefined || owner.mutable === true ? node('member', key, [owner], owner.line) : found;
}

function spreadOut(syntax: Syntax): Syntax[] {
  const inner = part(syntax, 0);
  return syntax.kind === 'spread' && (inner.kind === 'list' || inner.kind === 'object')
    ? inner.parts
    : [syntax];
}

function joined(sum: Syntax): Syntax {
  const [left, right] = [part(sum, 0), part(sum, 1)];
  if (left.kind !== right.kind) return sum;
  if (left.kind === 'string') return { ...left, text: left.text + right.text };
  return left.kind === 'list' ? { ...left, parts: [...left.parts, ...right.parts] } : sum;
}
