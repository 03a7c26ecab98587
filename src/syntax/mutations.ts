import { oneLine, shorten } from '../basics/markdown.ts';
import type { Mutation, SourceFile } from '../ports/syntax.ts';
import type { Language, Node } from './language.ts';
import {
  ancestorsOf,
  childrenOf,
  field,
  isCall,
  isFunction,
  isIf,
  isString,
  tokensOf,
  walk,
} from './nodes.ts';

const LOGGING =
  /^\$?(\w+(\.|->))*_?(console|log(ger|ging)?|slog|warnings|tracing|System\.(out|err)|Debug|Trace)(\.|::|->)|^(\w+\.)?(e?print(ln|f)?|puts|(debug|info|warn|trace|dbg|debug_assert\w*|error_log))!?[( ]/i;
/** What these are given is a message for a person. */
const MESSAGE =
  /^(throw|raise)\b|^(new )?[\w.:]*(Error|Exception|Errorf|errors\.New|panic!|unreachable!|bail!)\(/;
const NOT_RUN = /import|^use_|decorator|annotation|attribute_(item|list)|^type_|_type$|^interface_|^ambient_/;
const SCRIPT_ONLY = /__name__|TYPE_CHECKING|require\.main|import\.meta/;

const OPPOSITES: Record<string, string> = {
  '==': '!=',
  '!=': '==',
  '===': '!==',
  '!==': '===',
  '<': '>=',
  '>=': '<',
  '>': '<=',
  '<=': '>',
  is: 'is not',
  'is not': 'is',
  in: 'not in',
  'not in': 'in',
};
const BOUNDARIES: Record<string, string> = { '<': '<=', '<=': '<', '>': '>=', '>=': '>' };
const OTHER_OPERATORS: Record<string, string> = {
  '&&': '||',
  '||': '&&',
  and: 'or',
  or: 'and',
  '+': '-',
  '-': '+',
  '*': '+',
  '/': '*',
  '//': '*',
};

const shown = (code: string): string => `\`${shorten(oneLine(code).replaceAll('`', "'"), 80)}\``;

/** Every small fault that could be made in the file's `mutate` lines. */
export function mutationsOf(root: Node, language: Language, { path, mutate = [] }: SourceFile): Mutation[] {
  const lines = new Set(mutate);
  const tests = new Set(language.inlineTests?.(root).flat());
  const found: Mutation[] = [];
  const add = (
    kind: Mutation['kind'],
    node: Node,
    text: string | null | undefined,
    description: string,
  ): void => {
    const { start, end } = node;
    if (typeof text === 'string' && lines.has(node.line))
      found.push({ kind, line: node.line, start, end, text, description });
  };

  walk(root, (node) => {
    const isChanged = mutate.some((line) => line >= node.line && line <= node.endLine);
    if (!isChanged || tests.has(node) || NOT_RUN.test(node.type) || onlyLogs(node)) return false;
    const { text } = node;
    const inFunction = (): boolean => ancestorsOf(node).some(isFunction);

    const condition = conditionOf(node);
    if (condition && SCRIPT_ONLY.test(condition.text)) return false;
    if (condition && !condition.type.startsWith('let_'))
      add(
        'condition',
        condition,
        language.not(condition.text),
        `negated the condition ${shown(condition.text)}`,
      );

    const isStatement =
      /^(throw|raise|for|for_in|enhanced_for|foreach)_statement$/.test(node.type) ||
      (language.isStatement?.(node) ?? node.type === 'expression_statement');
    const [first] = childrenOf(node);
    if (isStatement && !(first && isString(first)) && !/^super\b/.test(text) && inFunction())
      add('statement', node, language.noStatement, `dropped ${shown(text)}`);
    if (
      (isCall(node) || /^(new|object_creation|throw|raise)/.test(node.type)) &&
      MESSAGE.test(text) &&
      !isReturned(node, language)
    )
      return false;

    const operator =
      /^(binary(_expression|_operator)?|(boolean|comparison)_operator)$/.test(node.type) &&
      field(node, 'operator', 'operators');
    if (operator) {
      const swap = (kind: Mutation['kind'], table: Record<string, string>): void =>
        add(
          kind,
          operator,
          table[operator.text],
          `changed \`${operator.text}\` to \`${table[operator.text]}\` in ${shown(text)}`,
        );
      swap('boundary', BOUNDARIES);
      if (
        !ancestorsOf(node)
          .slice(0, 2)
          .some((above) => conditionOf(above) === node)
      )
        swap('condition', OPPOSITES);
      if (!childrenOf(node).some(isString)) swap('value', OTHER_OPERATORS);
    }

    const literal = otherLiteral(node);
    if (
      isReturned(node, language) &&
      !isMessage(node) &&
      !isFunction(node) &&
      !(operator && operator.text in OPPOSITES)
    ) {
      const declared = field(ancestorsOf(node).find(isFunction), 'return_type', 'result', 'returns', 'type');
      const other = literal ?? language.otherValue(text, tokensOf(declared).join('').replace(/^:/, ''), path);
      add('value', node, other, `returned another value than ${shown(text)}`);
    } else if (literal !== null)
      add('constant', node, literal, `changed ${shown(text)} to ${shown(literal)}`);
    return !isString(node) && !MESSAGE.test(isCall(node) ? text : '');
  });
  return found;
}

/** A loop's condition is left alone: its opposite hangs or does nothing, and says little about the tests. */
function conditionOf(node: Node): Node | null {
  if (
    !isIf(node) &&
    !/^(elif_clause|elsif|else_if_clause|ternary_expression|conditional(_expression)?)$/.test(node.type)
  )
    return null;
  const condition = field(node, 'condition') ?? childrenOf(node)[1] ?? null;
  return condition?.type === 'parenthesized_expression' ? (childrenOf(condition)[0] ?? null) : condition;
}

function onlyLogs(node: Node): boolean {
  if (isIf(node))
    return (
      !field(node, 'alternative') &&
      node.parts.some((part) => /^(consequence|body)$/.test(part.role ?? '') && onlyLogs(part))
    );
  if (
    !/^(expression_statement|statement_block|block|statement_list|compound_statement|then)$/.test(node.type)
  )
    return isCall(node) && LOGGING.test(node.text);
  return childrenOf(node).length > 0 && childrenOf(node).every(onlyLogs);
}

function isReturned(node: Node, language: Language): boolean {
  const holder = /^(expression|argument)_list$/.test(node.parent?.type ?? '')
    ? node.parent?.parent
    : node.parent;
  if (/^(expression|argument)_list$/.test(node.type)) return false;
  return /^return(_statement|_expression)?$/.test(holder?.type ?? '') || (language.isResult?.(node) ?? false);
}

function isMessage(node: Node): boolean {
  return isString(node) && /\w\s+\w+\s+\w/.test(node.text);
}

function otherLiteral(node: Node): string | null {
  const { text, parent } = node;
  if (childrenOf(node).length === 0 && /^(true|false)$/i.test(text))
    return (
      ({ true: 'false', false: 'true', True: 'False', False: 'True' } as Record<string, string>)[text] ?? null
    );
  if (/int|number|float|real/.test(node.type) && /^\d+(\.\d+)?$/.test(text))
    return text.replace(/^\d+/, (whole) => String(BigInt(whole) + 1n));
  // Other strings are mostly keys, whose change crashes, or messages.
  const isValue = field(parent, 'value', 'right') === node || parent?.type.startsWith('return');
  return isString(node) && isValue && /^["'][\w./-]*["']$/.test(text)
    ? `${text.slice(0, -1)}x${text.slice(-1)}`
    : null;
}
