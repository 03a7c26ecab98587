import { bang, type Declaration, type Language, type Node } from '../language.ts';
import { ancestorsOf, childrenOf, field, isFunction, isString, tokensOf, unquoted, walk } from '../nodes.ts';

const DECLARES =
  /^(?:t\.)?[xf]?(?:(it|test|specify)|describe|suite|context)((?:\.(?:skip|only|todo|fails|failing|fixme|skipIf|runIf|each|for|concurrent|sequential|serial|describe))*)$/;

/** The type of a value is known only when the code runs. */
const OTHER =
  "typeof v === 'number' ? v + 1 : typeof v === 'boolean' ? !v : typeof v === 'string' ? `${v}x` : Array.isArray(v) ? (v.length > 0 ? v.slice(1) : [0]) : v instanceof Promise ? v.then(() => ({})) : {}";

/** A test that is declared in a loop is a table, and the loop's head holds its rows. */
function loopsAround(node: Node): Node[] {
  return ancestorsOf(node).flatMap((above) => {
    if (above.type === 'for_in_statement') return above.parts.slice(0, -1);
    const callee = field(above, 'function');
    return callee?.text.endsWith('.forEach') ? [callee] : [];
  });
}

function declarationOf(node: Node): Declaration | null {
  if (node.type === 'function_declaration' || node.type === 'variable_declarator') {
    const definition = field(node, 'value') ?? node;
    const body = isFunction(definition) ? field(definition, 'body') : null;
    const isTopLevel = [node.parent, node.parent?.parent, node.parent?.parent?.parent].some(
      (one) => one?.type === 'program',
    );
    return body && isTopLevel
      ? { kind: 'helper', title: field(node, 'name')?.text ?? '', body, header: [] }
      : null;
  }
  const callee = node.type === 'call_expression' ? field(node, 'function') : null;
  if (!callee || !/^(t\s*\.\s*)?[xf]?(it|test|specify|describe|suite|context)\b/.test(callee.text))
    return null;
  // `test.each(rows)(title, body)` is called twice.
  const named = callee.type === 'call_expression' ? field(callee, 'function') : callee;
  const [whole, test, modifiers = ''] = DECLARES.exec(tokensOf(named).join('')) ?? [];
  const [title, ...rest] = childrenOf(field(node, 'arguments'));
  const action = rest.findLast((one) => !/^(object|number)$/.test(one.type));
  if (whole === undefined || !title || !action) return null;
  return {
    kind: test && !modifiers.includes('describe') ? 'test' : 'suite',
    title: isString(title) ? unquoted(title.text).replace(/\\(["'`\\])/g, '$1') : `\${${title.text}}`,
    body: isFunction(action) ? (field(action, 'body') ?? action) : action,
    header: [callee, ...rest.filter(({ type }) => type === 'object'), ...loopsAround(node)],
  };
}

function settingsOf(root: Node): [string, string][] {
  const variables = new Map<string, Node>();
  walk(root, (node) => {
    const value = node.type === 'variable_declarator' ? field(node, 'value') : null;
    if (value) variables.set(field(node, 'name')?.text ?? '', value);
  });
  const entries = (node: Node | null, key: string, seen: string[]): [string, string][] => {
    if (!node || /^(import_statement|\w+_declaration)$/.test(node.type)) return [];
    const under = (name: string): string => [key, name].filter(Boolean).join('.');
    const { type, text } = node;
    if (type === 'pair')
      return entries(field(node, 'value'), under(unquoted(field(node, 'key')?.text ?? '')), seen);
    if (type === 'assignment_expression')
      return entries(
        field(node, 'right'),
        (field(node, 'left')?.text ?? '').replace(/^(module\.exports|\w+)\.?/, ''),
        seen,
      );
    const value = type.endsWith('identifier') && !seen.includes(text) ? variables.get(text) : undefined;
    if (value) return entries(value, type === 'identifier' ? key : under(text), [...seen, text]);
    if (isString(node) || (key !== '' && type !== 'array' && !text.includes('{')))
      return key === '' ? [] : [[key, unquoted(text)]];
    return childrenOf(node).flatMap((child) => entries(child, key, seen));
  };
  return entries(root, '', []);
}

export const javascript: Language = {
  name: 'JavaScript and TypeScript',
  grammars: { javascript: /\.([cm]?js|jsx)$/, typescript: /\.[cm]?ts$/, tsx: /\.tsx$/ },
  declarationOf,
  marks: [
    [
      /^(f(it|describe)$|(t\.)?(it|test|describe|suite|context)(\.\w+)*\.only\b)|^\{(.*,)?only:true/,
      'focused',
    ],
    [/^(it|test)(\.\w+)*\.(fails|failing)\b/, 'expected to fail'],
    [
      /^x(it|test|describe|specify|context)\b|^(it|test|describe|suite|context)(\.\w+)*\.(skip|todo|fixme)($|\.)/,
      'skipped',
    ],
    [/^((t|this|ctx|context)\.)?(skip|todo)\((""|)\)$|^\{(.*,)?(skip|todo):(true|"")[,}]/, 'skipped'],
    [/^(it|test|describe)(\.\w+)*\.(skipIf|runIf)\(|^\{(.*,)?skip:(?!false)/, 'skipped', 'on a condition'],
  ],
  settingsOf,
  not: bang,
  noStatement: ';',
  isResult: (node) =>
    node.parent?.type === 'arrow_function' &&
    node.type !== 'statement_block' &&
    field(node.parent, 'body') === node,
  otherValue: (code, _declared, path) =>
    /\.[cm]?tsx?$/.test(path)
      ? `(((v: unknown): unknown => ${OTHER})(${code}) as never)`
      : `((v) => ${OTHER})(${code})`,
};
