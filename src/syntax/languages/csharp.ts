import { bang, otherOfType, type Declaration, type Language, type Node } from '../language.ts';
import { childrenOf, field } from '../nodes.ts';

function declarationOf(node: Node): Declaration | null {
  const body = /^(class|method)_declaration$/.test(node.type) ? field(node, 'body') : null;
  if (!body) return null;
  const header = childrenOf(node).filter(({ type }) => type === 'attribute_list');
  const isTest = header.some(({ text }) =>
    /[[,]\s*(Fact|Theory|Test|TestCase|(Data)?TestMethod)\b/.test(text),
  );
  const kind = node.type === 'class_declaration' ? 'suite' : isTest ? 'test' : 'helper';
  return { kind, title: field(node, 'name')?.text ?? '', body, header };
}

export const csharp: Language = {
  name: 'C#',
  grammars: { 'c-sharp': /\.cs$/ },
  declarationOf,
  marks: [[/^\[(.*,)?(Ignore|Explicit)\b|^\[.*\bSkip=""|^Assert\.(Ignore|Inconclusive|Skip)\(/, 'skipped']],
  not: bang,
  noStatement: ';',
  isResult: ({ parent }) => parent?.type === 'arrow_expression_clause',
  otherValue: otherOfType,
};
