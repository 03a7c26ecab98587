import { bang, otherOfType, type Declaration, type Language, type Node } from '../language.ts';
import { childrenOf, field } from '../nodes.ts';

const TEST = /^@([\w.]+\.)?(Test|ParameterizedTest|RepeatedTest|TestFactory|TestTemplate|Property)\b/;

function declarationOf(node: Node): Declaration | null {
  const body = /^(class|method)_declaration$/.test(node.type) ? field(node, 'body') : null;
  if (!body) return null;
  const header = childrenOf(childrenOf(node).find(({ type }) => type === 'modifiers'));
  const isTest = header.some(({ text }) => TEST.test(text));
  const kind = node.type === 'class_declaration' ? 'suite' : isTest ? 'test' : 'helper';
  return { kind, title: field(node, 'name')?.text ?? '', body, header };
}

export const java: Language = {
  name: 'Java',
  grammars: { java: /\.java$/ },
  declarationOf,
  marks: [
    [
      /^@([\w.]+\.)?(Disabled|Ignore)\b|^([\w.]+\.)?(assume(True\(false|False\(true)|abort\()|^@Test\(.*enabled=false/,
      'skipped',
    ],
    [
      /^@([\w.]+\.)?(Disabled|Enabled)(On|If|For)|^([\w.]+\.)?assume(True|False|That)\(/,
      'skipped',
      'on a condition',
    ],
  ],
  not: bang,
  noStatement: ';',
  otherValue: (code, declared) =>
    otherOfType(code, declared) ??
    (/^(List|Set|Map)</.test(declared) ? `java.util.${declared.replace(/<.*/, '')}.of()` : null),
};
