import type { Declaration, Language, Node, Written } from '../language.ts';
import { chainOf, childrenOf, field, tokensOf } from '../nodes.ts';

/** The type of a value is known only when the code runs. */
const OTHER =
  'not v if isinstance(v, bool) else v + 1 if isinstance(v, (int, float)) else v + "x" if isinstance(v, str) else (v[1:] if v else [0]) if isinstance(v, list) else {} if v and isinstance(v, dict) else 0 if v is None else None';

function declarationOf(node: Node): Declaration | null {
  const isDecorated = node.type === 'decorated_definition';
  const definition = isDecorated ? field(node, 'definition') : node;
  const body = field(definition, 'body');
  if (!body || !definition?.type.endsWith('_definition') || node.parent?.type === 'decorated_definition')
    return null;
  if (node.parent?.parent?.type === 'function_definition') return null;
  const title = field(definition, 'name')?.text ?? '';
  const header = isDecorated ? childrenOf(node).slice(0, -1) : [];
  if (definition.type === 'class_definition') return { kind: 'suite', title, body, header };
  // Only the last definition of a name is kept.
  const isReplaced = childrenOf(node.parent).some(
    (later) => later.start > node.start && field(field(later, 'definition') ?? later, 'name')?.text === title,
  );
  if (isReplaced) return null;
  const isTest = title.startsWith('test') && !header.some(({ text }) => /\bfixture\b/.test(text));
  return { kind: isTest ? 'test' : 'helper', title, body, header };
}

function assertionOf(node: Node): Written | undefined {
  if (node.type === 'assert_statement') return { name: 'assert', operands: [tokensOf(childrenOf(node)[0])] };
  const last =
    node.type === 'call' && /^(pytest\.)?(raises|warns|deprecated_call)\(/.test(node.text)
      ? chainOf(node).at(-1)
      : null;
  return last ? { name: last.name, operands: last.operands ?? [] } : undefined;
}

export const python: Language = {
  name: 'Python',
  grammars: { python: /\.py$/ },
  declarationOf,
  marks: [
    [
      /^(@|pytestmark=\[?)(\w+\.)*(skipif|skipIf|skipUnless)\((?!True)|^(\w+=)?(pytest\.)?importorskip\(/,
      'skipped',
      'on a condition',
    ],
    [
      /^(@|pytestmark=\[?)(\w+\.)*xfail\((?!reason|strict|raises|True|\))/,
      'expected to fail',
      'on a condition',
    ],
    [
      /^(@|pytestmark=\[?)(\w+\.)*skip(if|If)?\b|^(pytest\.skip|self\.skipTest)\(|^raise(unittest\.)?SkipTest|^__test__=False/,
      'skipped',
    ],
    [/^(@|pytestmark=\[?)(\w+\.)*(xfail|expectedFailure)\b|^pytest\.xfail\(/, 'expected to fail'],
  ],
  assertionOf,
  not: (condition) => `not (${condition})`,
  noStatement: 'pass',
  otherValue: (code) => `(lambda v: ${OTHER})((${code}))`,
};
