import { bang, otherOfType, type Declaration, type Language, type Node, type Written } from '../language.ts';
import { field, statementsOf, tokensOf } from '../nodes.ts';

const FAILS = /^\w+\.((Error|Fatal)f?|Fail|FailNow)\(/;

function declarationOf(node: Node): Declaration | null {
  const body = /^(function|method)_declaration$/.test(node.type) ? field(node, 'body') : null;
  const title = field(node, 'name')?.text ?? '';
  const isTest = /^(Test|Fuzz|Example)(?![a-z])/.test(title) && title !== 'TestMain';
  return body && { kind: isTest ? 'test' : 'helper', title, body, header: [] };
}

/** Go asserts with `if got != want { t.Errorf(…) }`. */
function assertionOf(node: Node): Written | undefined {
  if (node.type !== 'if_statement') return undefined;
  const fails = statementsOf(field(node, 'consequence')).some(
    ({ text }) => FAILS.test(text) && !/^(fmt|err)\./.test(text),
  );
  const setup = field(node, 'initializer');
  const operands = [tokensOf(field(node, 'condition')), ...(setup ? [tokensOf(setup)] : [])];
  return fails ? { name: 'assertFalse', operands, ...(setup && { setup: tokensOf(setup) }) } : undefined;
}

export const go: Language = {
  name: 'Go',
  grammars: { go: /\.go$/ },
  declarationOf,
  marks: [[/^\w+(\.T\(\))?\.Skip(f|Now)?\(/, 'skipped']],
  assertionOf,
  not: bang,
  noStatement: '',
  isStatement: ({ type }) => /^(expression|assignment|inc|dec)_statement$/.test(type),
  otherValue(code, declared) {
    // Dropping the call could leave an import unused, which does not compile.
    if (/^(errors\.New|fmt\.Errorf)\(|^[eE]rr\w*$/.test(code))
      return `func(error) error { return nil }(${code})`;
    return code === 'nil' ? null : otherOfType(code, declared.replace(/^\((\w+),error\)$/, '$1'));
  },
};
