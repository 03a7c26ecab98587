import { bang, type Declaration, type Language, type Node, type Written } from '../language.ts';
import { childrenOf, field, isFunction, split, tokensOf } from '../nodes.ts';

const TEST = /^#\[(\w+::)*(test|rstest|test_case|quickcheck)\b/;

function before(node: Node, places: number): Node | undefined {
  return node.parent?.parts[node.parent.parts.indexOf(node) - places];
}

/** Attributes are the item's siblings. */
function attributesOf(item: Node): Node[] {
  const above = before(item, 1);
  return above?.type === 'attribute_item' ? [...attributesOf(above), above] : [];
}

function declarationOf(node: Node): Declaration | null {
  // A project's own macro, such as `rgtest!(name, |dir| { … })`.
  if (node.type === 'macro_invocation' && /^\w*test\w*!/.test(node.text)) {
    const body = childrenOf(node).at(-1);
    const [name] = childrenOf(body);
    return body && name?.type === 'identifier' ? { kind: 'test', title: name.text, body, header: [] } : null;
  }
  const body = /^(function|mod)_item$/.test(node.type) ? field(node, 'body') : null;
  if (!body) return null;
  const header = attributesOf(node);
  const isTest = header.some(({ text }) => TEST.test(text));
  const kind = node.type === 'mod_item' ? 'suite' : isTest ? 'test' : 'helper';
  return { kind, title: field(node, 'name')?.text ?? '', body, header };
}

/** Inside a macro's brackets, a macro is only a name, a bang and more brackets. */
function assertionOf(node: Node): Written | null | undefined {
  const name = node.type === 'token_tree' && before(node, 1)?.text === '!' ? before(node, 2)?.text : '';
  if (node.type === 'macro_invocation') return null;
  if (!name || !/assert|^eq/.test(name)) return undefined;
  return { name, operands: split(tokensOf(node).slice(1, -1), /^,$/) };
}

export const rust: Language = {
  name: 'Rust',
  grammars: { rust: /\.rs$/ },
  declarationOf,
  marks: [
    [/^#\[(ignore\b|cfg\((any\(\)|false|FALSE)\))/, 'skipped'],
    [/^#\[cfg_attr\(.*,ignore\b/, 'skipped', 'on a condition'],
  ],
  assertionOf,
  inlineTests: (root) =>
    childrenOf(root).flatMap((item) => {
      const attributes = item.type === 'attribute_item' ? [] : attributesOf(item);
      const isForTests = attributes.some(
        ({ text }) => TEST.test(text) || /^#\[cfg\((all\()?test\b/.test(text),
      );
      // A module of macros must stay above the code that uses them.
      const isMovable =
        /^(mod|function)_item$/.test(item.type) && !attributes.some(({ text }) => text.includes('macro_use'));
      return isForTests && isMovable ? [[...attributes, item]] : [];
    }),
  not: bang,
  noStatement: '',
  isStatement: ({ type, text }) => type === 'expression_statement' && text.endsWith(';'),
  isResult: (node) =>
    node.parent?.type === 'block' &&
    node.parent.parent !== null &&
    isFunction(node.parent.parent) &&
    childrenOf(node.parent).at(-1) === node &&
    !/statement|declaration|item/.test(node.type),
  otherValue(code, declared) {
    if (declared === 'bool') return bang(code);
    if (declared === 'String') return `format!("{}x", ${code})`;
    if (/^f(32|64)$/.test(declared)) return `(${code}) + 1.0`;
    if (/^[iu](\d+|size)$/.test(declared)) return `(${code}) + 1`;
    if (declared.startsWith('Vec<')) return 'Vec::new()';
    if (/^Result<[iu](\d+|size)\b/.test(declared) && code.startsWith('Ok('))
      return `Ok(1 + ${code.slice(2)})`;
    return declared.startsWith('Option<') && code !== 'None' ? 'None' : null;
  },
};
