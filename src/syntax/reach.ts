import type { Node } from './language.ts';
import { ancestorsOf, childrenOf, field, isIf, tokensOf, withoutBrackets } from './nodes.ts';

/** Python's `with` can swallow a failure too. */
const SWALLOWING_WITH = /\b(suppress\((Base)?Exception|(suppress|raises)\(AssertionError)\b/;

/** The node and its ancestors, up to and without `top`. */
export function between(node: Node, top: Node): Node[] {
  const all = [node, ...ancestorsOf(node)];
  return all.slice(
    0,
    all.findIndex((one) => one === top),
  );
}

function constantIn(node: Node): boolean | null {
  const condition = isIf(node) ? withoutBrackets(tokensOf(field(node, 'condition'))).join('') : '';
  return /^(true|1|false|0)$/i.test(condition) ? /true|1/i.test(condition) : null;
}

function alwaysLeaves(statement: Node): boolean {
  const code = tokensOf(constantIn(statement) ? field(statement, 'consequence', 'body') : statement);
  return (
    code.find((token) => token !== '{') === 'return' &&
    (constantIn(statement) ?? /^(return|expression_st)/.test(statement.type))
  );
}

function swallows(handler: Node): boolean {
  const code = tokensOf(handler).join(' ');
  const isNarrow = /^(except|catch \() (?!(Base)?Exception|Assertion|Throwable|Error\b|\w+ \))\w/.test(code);
  return (
    !isNarrow &&
    !/\b(throw|raise|assert\w*|expect|fail|done|reject)\b/i.test(childrenOf(handler).at(-1)?.text ?? '')
  );
}

/** False when the assertion certainly never runs, or its failure goes unnoticed. */
export function isReached(assertion: Node, body: Node): boolean {
  return between(assertion, body).every((node) => {
    const { parent } = node;
    if (!parent) return true;
    const isMain = field(parent, 'consequence', 'body') === node;
    if (isMain && constantIn(parent) === false) return false;
    const siblings = childrenOf(parent);
    if (isMain && parent.type === 'with_statement') return !SWALLOWING_WITH.test(siblings[0]?.text ?? '');
    if (isMain && parent.type === 'try_statement')
      return !siblings.some((part) => /^(catch|except)_clause$/.test(part.type) && swallows(part));
    const isBlock = /block|body|statement_list|compound/.test(parent.type);
    return !isBlock || !siblings.some((earlier) => earlier.start < node.start && alwaysLeaves(earlier));
  });
}

/** An `if` that does nothing but leave the test. */
export function leavesEarly(statement: Node): boolean {
  const [inner = statement] = statement.type === 'expression_statement' ? childrenOf(statement) : [];
  const taken = isIf(inner) && !field(inner, 'alternative') ? field(inner, 'consequence') : null;
  return /^\{?return(Ok\(\(\)\))?\}?$/.test(tokensOf(taken).join(''));
}
