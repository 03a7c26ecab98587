import { clausesOf, readPython, splitAt, stringValue, type Raw } from './python-tree.ts';
import { node, NOTHING, operator, part, subscript, type Parsed, type Syntax } from './tree.ts';

const PUNCTUATION = /^([()[\]{}:;,]|await|TypeDef)$/;

export function parsePython(source: string): Parsed {
  const { root, errorLines } = readPython(source);
  return { tree: convert(root), errorLines };
}

function convert(raw: Raw | undefined): Syntax {
  if (raw === undefined) return NOTHING;
  const { type, source, line, children } = raw;
  const make = (kind: Syntax['kind'], text = '', parts: Syntax[] = []): Syntax =>
    node(kind, text, parts, line);
  const inner = (): Syntax[] => children.filter((child) => !PUNCTUATION.test(child.type)).map(convert);
  const [first, second, third] = children;

  switch (type) {
    case 'VariableName':
      return make('name', source);
    case 'Number':
      return make('number', String(Number(source.replaceAll('_', ''))).replace('NaN', source));
    case 'Boolean':
      return make('constant', source.toLowerCase());
    case 'None':
      return make('constant', 'null');
    case 'String':
      return make('string', stringValue(source));
    case 'FormatString':
      return make(
        'other',
        stringValue(source).replace(/\{[^}]*\}/g, '{}'),
        children.filter((one) => one.type === 'FormatReplacement').map((one) => convert(one.children[1])),
      );
    case 'ContinuedString':
      return make(
        'string',
        inner()
          .map(({ text }) => text)
          .join(''),
      );
    case 'ArrayExpression':
    case 'TupleExpression':
    case 'SetExpression':
      return make('list', '', items(children.slice(1, -1)));
    case 'DictionaryExpression':
      return make('object', '', items(children.slice(1, -1)));
    case 'ParenthesizedExpression':
    case 'AwaitExpression':
    case 'ExpressionStatement':
      return inner()[0] ?? NOTHING;
    case 'MemberExpression':
      return second?.type === '.'
        ? make('member', third?.source, [convert(first)])
        : subscript(convert(first), sequence(second?.children.slice(1, -1) ?? []), line);
    case 'CallExpression':
      return called(convert(first), second);
    case 'UnaryExpression':
      return first?.type === 'not' ? negated(second) : operator(first?.source ?? '', [convert(second)], line);
    case 'BinaryExpression':
      return make(
        'operator',
        children
          .slice(1, -1)
          .map((one) => one.source)
          .join(' '),
        [convert(first), convert(children.at(-1))],
      );
    case 'ConditionalExpression':
      return make('if', '', [third, first, children.at(-1)].map(convert));
    case 'LambdaExpression':
      return make('function', '', [parameters(raw), convert(children.at(-1))]);
    case 'Script':
    case 'Body':
    case 'StatementGroup':
      return make('block', '', inner());
    case 'AssignStatement': {
      const sides = splitAt(
        children.filter((child) => child.type !== 'TypeDef'),
        'AssignOp',
      ).map(sequence);
      return make('assign', '', [sides[0] ?? NOTHING, sides.slice(1).at(-1) ?? NOTHING]);
    }
    case 'UpdateStatement':
      return make('assign', 'update', [convert(first), make('other', 'update', [convert(third)])]);
    case 'DeleteStatement':
      return make('assign', '', [convert(second), NOTHING]);
    case 'AssertStatement':
      return make('assert', '', [convert(second)]);
    case 'RaiseStatement':
      return make('throw', '', [convert(second)]);
    case 'ReturnStatement':
    case 'BreakStatement':
    case 'ContinueStatement':
      return make('exit', first?.type, [convert(second)]);
    case 'ImportStatement':
      return make('block', '', imports(raw));
    case 'FunctionDefinition':
    case 'ClassDefinition': {
      const name = children.find((child) => child.type === 'VariableName')?.source;
      return make(type === 'ClassDefinition' ? 'class' : 'function', name, [
        parameters(raw),
        convert(children.at(-1)),
      ]);
    }
    case 'DecoratedStatement': {
      const definition = convert(children.at(-1));
      return { ...definition, parts: [...definition.parts, ...children.slice(0, -1).map(decorator)] };
    }
    default:
      return compound(raw) ?? make('other', children.length === 0 ? source : type, inner());
  }
}

function compound(raw: Raw): Syntax | undefined {
  const clauses = clausesOf(raw);
  const [main] = clauses;
  if (main === undefined) return undefined;
  const make = (kind: Syntax['kind'], ...parts: Syntax[]): Syntax => node(kind, '', parts, raw.line);
  const beforeAs = (raws: Raw[]): Syntax => convert(raws.find(({ type }) => !PUNCTUATION.test(type)));
  const body = convert(main.body);

  switch (main.keyword) {
    case 'if':
      return clauses.reduceRight(
        (otherwise, clause) =>
          clause.keyword === 'else'
            ? convert(clause.body)
            : make('if', convert(clause.head[0]), clause === main ? body : convert(clause.body), otherwise),
        NOTHING,
      );
    case 'while':
      return make('if', convert(main.head[0]), make('loop', NOTHING, NOTHING, body), NOTHING);
    case 'for':
      return make('loop', ...splitAt(main.head, 'in').map(sequence), body);
    case 'with': {
      const managers = splitAt(main.head, ',')
        .map(beforeAs)
        .flatMap((one) => (part(one, 0).text === '_' ? one.parts.slice(1) : [one]));
      return make('with', make('list', ...managers), body);
    }
    case 'try': {
      const afterwards = clauses.filter(({ keyword }) => keyword === 'else' || keyword === 'finally');
      const handlers = clauses.filter(({ keyword }) => keyword === 'except');
      return make(
        'try',
        body,
        make('block', ...afterwards.map((one) => convert(one.body))),
        ...handlers.map((one) => make('handler', beforeAs(one.head), convert(one.body))),
      );
    }
    default:
      return undefined;
  }
}

/** Lezer reads `not a or b` as `not (a or b)`. */
function negated(operand: Raw | undefined): Syntax {
  const [left, joint, right] = operand?.type === 'BinaryExpression' ? operand.children : [];
  if (joint?.type === 'and' || joint?.type === 'or')
    return node('operator', joint.type, [negated(left), convert(right)], joint.line);
  return node('operator', 'not', [convert(operand)], operand?.line);
}

/** Arguments, parameters, elements or entries. */
function items(raws: Raw[]): Syntax[] {
  return splitAt(
    raws.filter(({ type }) => type !== 'TypeDef'),
    ',',
  ).map((group) => {
    const [first, second, third] = group;
    if (first?.type === '*' || first?.type === '**') return node('spread', '', [convert(second)], first.line);
    if (second?.type === 'AssignOp' || second?.type === ':')
      return node('pair', convert(first).text, [convert(third)], second.line);
    return group.length === 1 ? convert(first) : node('other', 'generator', group.map(convert), first?.line);
  });
}

function sequence(raws: Raw[]): Syntax {
  const list = node('list', '', items(raws), raws[0]?.line);
  return list.parts.length === 1 ? part(list, 0) : list;
}

function called(callee: Syntax, list: Raw | undefined): Syntax {
  return node('call', '', [callee, ...items(list?.children.slice(1, -1) ?? [])], callee.line);
}

function parameters({ children }: Raw): Syntax {
  const list = children.find(({ type }) => type === 'ParamList' || type === 'ArgList')?.children ?? [];
  return node('list', '', items(list.filter(({ type }) => type !== '(' && type !== ')')));
}

function decorator({ children, line }: Raw): Syntax {
  return children.slice(1).reduce((owner, raw) => {
    if (raw.type === 'ArgList') return called(owner, raw);
    if (raw.type === '.') return owner;
    return owner === NOTHING ? convert(raw) : node('member', raw.source, [owner], line);
  }, NOTHING);
}

function imports({ children, line }: Raw): Syntax[] {
  const at = children.findIndex(({ type }) => type === 'import');
  const spell = (raws: Raw[] = []): string => raws.map(({ source }) => source).join('');
  const from = spell(children.slice(1, Math.max(at, 1)));
  const listed = children.slice(at + 1).filter(({ type }) => type !== '(' && type !== ')');
  return splitAt(listed, ',').map((group) => {
    const [name = '', alias] = splitAt(group, 'as').map(spell);
    const origin = from === '' ? [name, ''] : [from, name];
    return node(
      'import',
      alias ?? name,
      origin.map((text) => node('string', text)),
      line,
    );
  });
}
