import { bang, type Declaration, type Language, type Node } from '../language.ts';
import { field } from '../nodes.ts';

/** The type of a value is known only when the code runs. */
const OTHER =
  "is_bool($v) ? !$v : (is_string($v) ? $v . 'x' : (is_numeric($v) ? $v + 1 : (is_array($v) ? array_slice($v, 1) : null)))";

function declarationOf(node: Node): Declaration | null {
  const body = /^(class|method)_declaration$/.test(node.type) ? field(node, 'body') : null;
  if (!body) return null;
  const title = field(node, 'name')?.text ?? '';
  const attributes = field(node, 'attributes');

  const isTest =
    title.startsWith('test') || /\bTest\b/.test(attributes?.text ?? '') || /@test\b/.test(node.comment);
  const kind = node.type === 'class_declaration' ? 'suite' : isTest ? 'test' : 'helper';
  return { kind, title, body, header: attributes ? [attributes] : [] };
}

export const php: Language = {
  name: 'PHP',
  grammars: { php: /\.php$/ },
  declarationOf,
  marks: [[/^(\$this->|self::|static::)markTest(Skipped|Incomplete)\(/, 'skipped']],
  not: bang,
  noStatement: ';',
  otherValue: (code) => `(fn($v) => ${OTHER})(${code})`,
};
