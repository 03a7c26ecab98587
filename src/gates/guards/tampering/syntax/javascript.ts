import { parse, type ParserPlugin } from '@babel/parser';
import type * as Babel from '@babel/types';
import { node, NOTHING, operator, part, print, subscript, type Parsed, type Syntax } from './tree.ts';

const OPERATORS: Record<string, string> = { '===': '==', '!==': '!=', '&&': 'and', '||': 'or', '!': 'not' };
const WRAPPERS =
  /^(Await|Parenthesized|TSAs|TSSatisfies|TSNonNull)Expression$|^(ExpressionStatement|TSTypeAssertion)$/;

export function parseJavaScript(source: string, path: string): Parsed {
  const plugins: ParserPlugin[] = [
    'typescript',
    'decorators-legacy',
    ...(/\.[cm]?ts$/.test(path) ? [] : (['jsx'] as const)),
  ];
  try {
    const { program } = parse(source, {
      sourceType: 'unambiguous',
      plugins,
      attachComment: false,
      allowReturnOutsideFunction: true,
      allowAwaitOutsideFunction: true,
      allowUndeclaredExports: true,
      errorRecovery: true,
    });
    return { tree: convert(program), errorLines: [] };
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
    return { tree: NOTHING, errorLines: [Number(/\((\d+):\d+\)$/.exec(error.message)?.[1] ?? 1)] };
  }
}

function isNode(value: unknown): value is Babel.Node {
  return (
    typeof value === 'object' &&
    value !== null &&
    'type' in value &&
    typeof value.type === 'string' &&
    (!value.type.startsWith('TS') || WRAPPERS.test(value.type))
  );
}

function convert(from: Babel.Node | null | undefined): Syntax {
  if (from === null || from === undefined) return NOTHING;
  const line = from.loc?.start.line ?? 0;
  const make = (kind: Syntax['kind'], text: string, parts: (Babel.Node | null | undefined)[] = []): Syntax =>
    node(kind, text, parts.map(convert), line);
  const { type } = from;

  if (type === 'Identifier') return make(from.name === 'undefined' ? 'constant' : 'name', from.name);
  if (type === 'JSXIdentifier') return make('name', from.name);
  if (type === 'ThisExpression') return make('name', 'this');
  if (type === 'StringLiteral') return make('string', from.value);
  if (type === 'JSXText') return make('string', from.value.replace(/\s+/g, ' ').trim());
  if (type === 'RegExpLiteral') return make('string', from.pattern);
  if (type === 'NumericLiteral' || type === 'BigIntLiteral') return make('number', String(from.value));
  if (type === 'BooleanLiteral') return make('constant', String(from.value));
  if (type === 'NullLiteral') return make('constant', 'null');
  if (type === 'TemplateLiteral') {
    const text = from.quasis.map(({ value }) => value.cooked ?? value.raw).join('${}');
    return make(from.expressions.length === 0 ? 'string' : 'other', text, from.expressions);
  }
  if (type === 'TaggedTemplateExpression') return make('call', '', [from.tag, from.quasi]);
  if (type === 'ArrayExpression' || type === 'ArrayPattern') return make('list', '', from.elements);
  if (type === 'ObjectExpression' || type === 'ObjectPattern') return make('object', '', from.properties);
  if (type === 'ObjectProperty') return make('pair', convert(from.key).text, [from.value]);
  if (type === 'ObjectMethod') return node('pair', convert(from.key).text, [convertFunction(from, '')], line);
  if (type === 'SpreadElement' || type === 'RestElement') return make('spread', '', [from.argument]);
  if (type === 'MemberExpression' || type === 'OptionalMemberExpression') {
    return from.computed
      ? subscript(convert(from.object), convert(from.property), line)
      : make('member', convert(from.property).text, [from.object]);
  }
  if (type === 'CallExpression' || type === 'OptionalCallExpression' || type === 'NewExpression')
    return make('call', '', [from.callee, ...from.arguments]);
  if (type === 'UnaryExpression')
    return operator(OPERATORS[from.operator] ?? from.operator, [convert(from.argument)], line);
  if (type === 'BinaryExpression' || type === 'LogicalExpression')
    return make('operator', OPERATORS[from.operator] ?? from.operator, [from.left, from.right]);
  if (type === 'ArrowFunctionExpression' || type === 'FunctionExpression') return convertFunction(from, '');
  if (type === 'FunctionDeclaration') return convertFunction(from, from.id?.name ?? '');
  if (type === 'ImportDeclaration')
    return node(
      'block',
      '',
      from.specifiers.map((one) =>
        imported(
          one.local.name,
          from.source.value,
          one.type === 'ImportSpecifier' ? convert(one.imported).text : '',
          line,
        ),
      ),
      line,
    );
  if (type === 'ExportNamedDeclaration') return convert(from.declaration);
  if (type === 'Program' || type === 'BlockStatement') return make('block', '', from.body);
  if (type === 'VariableDeclaration') return make('block', '', from.declarations);
  if (type === 'VariableDeclarator') return declared(convert(from.id), convert(from.init), line);
  if (type === 'AssignmentPattern') return make('assign', '', [from.left, from.right]);
  if (type === 'AssignmentExpression')
    return make('assign', '', [from.left, from.operator === '=' ? from.right : null]);
  if (type === 'UpdateExpression') return make('assign', '', [from.argument, null]);
  if (type === 'IfStatement' || type === 'ConditionalExpression')
    return make('if', '', [from.test, from.consequent, from.alternate]);
  if (type === 'WhileStatement' || type === 'ForStatement')
    return node(
      'if',
      '',
      [
        from.test ? convert(from.test) : node('constant', 'true'),
        make('loop', '', [null, null, from.body]),
        NOTHING,
      ],
      line,
    );
  if (type === 'ForOfStatement')
    return make('loop', '', [
      from.left.type === 'VariableDeclaration' ? from.left.declarations[0]?.id : from.left,
      from.right,
      from.body,
    ]);
  if (type === 'SwitchCase')
    return node(
      'if',
      '',
      [
        node('other', 'case', [convert(from.test)]),
        make(
          'block',
          '',
          from.consequent.filter((one) => one.type !== 'BreakStatement'),
        ),
        NOTHING,
      ],
      line,
    );
  if (type === 'TryStatement')
    return make('try', '', [from.block, from.finalizer, ...(from.handler ? [from.handler] : [])]);
  if (type === 'CatchClause') return make('handler', '', [null, from.body]);
  if (type === 'ReturnStatement') return make('exit', 'return', [from.argument]);
  if (type === 'BreakStatement' || type === 'ContinueStatement')
    return make('exit', type === 'BreakStatement' ? 'break' : 'continue');
  if (type === 'ThrowStatement') return make('throw', '', [from.argument]);

  const values: unknown[] = Object.values(from);
  const other = make('other', type, values.flat().filter(isNode));
  return WRAPPERS.test(type) ? part(other, 0) : other;
}

function convertFunction(from: Babel.Function, name: string): Syntax {
  return node(
    'function',
    name,
    [node('list', '', from.params.map(convert)), convert(from.body)],
    from.loc?.start.line,
  );
}

function imported(local: string, module: string, name: string, line: number): Syntax {
  return node('import', local, [node('string', module), node('string', name)], line);
}

/** `const { a } = require('m')` is an import like any other. */
function declared(target: Syntax, value: Syntax, line: number): Syntax {
  const call = value.kind === 'member' ? part(value, 0) : value;
  if (call.kind !== 'call' || print(part(call, 0)) !== 'require')
    return node('assign', '', [target, value], line);
  const module = part(call, 1).text;
  if (target.kind === 'name') return imported(target.text, module, call === value ? '' : value.text, line);
  return node(
    'block',
    '',
    target.parts.map((pair) => imported(part(pair, 0).text, module, pair.text, line)),
    line,
  );
}
