import { bang, type Declaration, type Language, type Node, type Written } from '../language.ts';
import { childrenOf, field, isFunction, tokensOf, unquoted } from '../nodes.ts';

/** The type of a value is known only when the code runs. */
const OTHER =
  'case v when true, false then !v when Numeric then v + 1 when String then v + "x" when Array then v.drop(1) end';

function declarationOf(node: Node): Declaration | null {
  if (!node.isNamed) return null;
  if (node.type === 'method' || node.type === 'class') {
    const title = field(node, 'name')?.text ?? '';
    const kind = node.type === 'class' ? 'suite' : title.startsWith('test_') ? 'test' : 'helper';
    return { kind, title, body: field(node, 'body') ?? field(node, 'name') ?? node, header: [] };
  }
  const [method, body] = [field(node, 'method'), field(node, 'block')];
  const [whole, test] =
    /^[xf]?(?:(it|test|specify|scenario)|describe|context)$/.exec(method?.text ?? '') ?? [];
  if (whole === undefined || !method || !body) return null;
  const [title, ...options] = childrenOf(field(node, 'arguments'));
  return {
    kind: test ? 'test' : 'suite',
    title: unquoted(title?.text ?? ''),
    body,
    header: [method, ...options],
  };
}

/** A call needs no brackets here. */
function assertionOf(node: Node): Written | null {
  const name = node.type === 'call' ? (field(node, 'method')?.text ?? '') : '';
  const given = (call: Node | null | undefined): string[][] =>
    childrenOf(field(call, 'arguments')).map((one) => tokensOf(one));
  if (/^(assert|refute)/.test(name)) return { name, operands: given(node) };
  if (!/^(to|not_to|to_not)$/.test(name)) return null;
  const [matcher] = childrenOf(field(node, 'arguments'));
  const operands = [...given(field(node, 'receiver')), ...given(matcher)];
  return { name: `${name}_${(field(matcher, 'method') ?? matcher)?.text}`, operands };
}

function isInBody({ parent }: Node): boolean {
  return /^(body_statement|then|else|block_body)$/.test(parent?.type ?? '');
}

function isResult(node: Node): boolean {
  const { type, parent } = node;
  const isLast = isInBody(node) && childrenOf(parent).at(-1) === node;
  return isLast && type !== 'return' && !!parent?.parent && isFunction(parent.parent);
}

export const ruby: Language = {
  name: 'Ruby',
  grammars: { ruby: /\.rb$/ },
  declarationOf,
  marks: [
    [/^f(it|describe|context)$|^(:focus|focus:true)$/, 'focused'],
    [/^x(it|describe|context|specify)$|^(skip|pending)(\(?""\)?)?$|^(:skip|skip:(true|""))$/, 'skipped'],
  ],
  assertionOf,
  not: bang,
  noStatement: 'nil',
  isStatement: (node) =>
    isInBody(node) && /^(call|operator_assignment|(if|unless)_modifier)$/.test(node.type) && !isResult(node),
  isResult,
  otherValue: (code) => `(->(v) { ${OTHER} }).call((${code}))`,
};
