import { digest } from '../basics/digest.ts';
import type { Assertion, Mark, Outline, TestCode } from '../ports/syntax.ts';
import { assertionCall, claimOf } from './claims.ts';
import type { Declaration, Language, Node, Written } from './language.ts';
import { childrenOf, isCall, isFunction, isIf, split, statementsOf, tokensOf, walk } from './nodes.ts';
import { between, isReached, leavesEarly } from './reach.ts';

const SUGGESTS_ASSERTION =
  /assert(?!ion(Failed)?Error)|expect|should|verify|^check.|^must|^unwrap|snapshot|^Output$|^(throw|raise|panic)$/i;
const NEAR_STATEMENTS = 2;

interface Scope {
  titles: string[];
  marks: Mark[];
}

/** The tests of one file, as they are written. Whether they run is the runner's to say. */
export function outlineOf(root: Node, language: Language): Omit<Outline, 'hasErrors'> {
  const tests: TestCode[] = [];
  const visit = (parent: Node, scope: Scope): void =>
    walk(parent, (node) => {
      const declared = node === parent ? null : language.declarationOf(node);
      if (!declared) return true;
      const { kind, title, body, header } = declared;
      if (kind === 'helper' && declaresTests(body, language)) return true;
      const marks = [
        ...scope.marks,
        ...marksIn(header, language),
        ...skipsIn(body, language, kind === 'suite'),
        ...(kind === 'test' ? earlyExitsIn(body) : []),
      ];
      const own = { titles: [...scope.titles, title], marks };
      if (kind !== 'suite') tests.push(testOf(node, declared, own, language));
      visit(body, own);
      return false;
    });
  visit(root, { titles: [], marks: skipsIn(root, language, true) });
  const outside = childrenOf(root).filter((node) => !declaresTests(node, language));
  return {
    tests,
    words: wordsIn(outside.flatMap((node) => tokensOf(node))),
    inline: (language.inlineTests?.(root) ?? []).map((nodes) => [
      nodes[0]?.start ?? 0,
      nodes.at(-1)?.end ?? 0,
    ]),
  };
}

function declaresTests(node: Node, language: Language): boolean {
  let isFound = false;
  walk(node, (inner) => !(isFound ||= language.declarationOf(inner)?.kind === 'test'));
  return isFound;
}

function wordsIn(tokens: string[]): string[] {
  return [...new Set(tokens.filter((token) => /[\p{L}\p{N}]/u.test(token)))];
}

function testOf(
  node: Node,
  { kind, title, body, header }: Declaration,
  { titles, marks }: Scope,
  language: Language,
): TestCode {
  const tokens = [...header, body].flatMap((part) => tokensOf(part));
  const assertions: Assertion[] = [];
  const unread = new Set(tokens.filter((token) => !token.startsWith('"') && SUGGESTS_ASSERTION.test(token)));
  walk(body, (inner) => {
    if (language.declarationOf(inner)?.kind === 'test') return false;
    const own = language.assertionOf?.(inner);
    const written = own === undefined ? assertionCall(inner) : own;
    if (!written) return true;
    for (const token of [written.name, ...tokensOf(inner)]) unread.delete(token);
    if (isReached(inner, body)) {
      const text = [written.name, ...written.operands.map((operand) => operand.join(' '))].join(' ; ');
      assertions.push({ line: inner.line, text, ...claimOf(written, variablesAbove(inner, written)) });
    }
    // An assertion may be given a callback with more of them, and Go's may have an `else`.
    return isIf(inner) || inner.text.includes('{');
  });
  return {
    titles,
    isHelper: kind === 'helper',
    line: node.line,
    endLine: node.endLine,
    digest: digest(tokens),
    marks,
    assertions,
    mayAssert: unread.size > 0,
    words: wordsIn(tokens).filter((word) => word !== `"${title}"`),
    calls: wordsIn(
      tokens.filter((token, index) => tokens[index + 1] === '(' && !SUGGESTS_ASSERTION.test(token)),
    ),
  };
}

function marksIn(nodes: Node[], { marks }: Language): Mark[] {
  return nodes.flatMap((node) => {
    const code = tokensOf(node)
      .map((token) => (token.startsWith('"') ? '""' : token))
      .join('');
    const [, kind, when] = marks.find(([pattern]) => pattern.test(code)) ?? [];
    return kind ? { kind, isConditional: when !== undefined, line: node.line } : [];
  });
}

/** Statements that skip. Those of a suite or a file are the ones outside its functions. */
function skipsIn(body: Node, language: Language, isShared: boolean): Mark[] {
  const found: Mark[] = [];
  walk(body, (node) => {
    if (node !== body && (language.declarationOf(node) || (isShared && isFunction(node)))) return false;
    if (!isCall(node) && !/^(raise_statement|assignment)$/.test(node.type)) return true;
    const marks = isCall(node) && node.text.includes('=>') ? [] : marksIn([node], language);
    const isInIf = marks.length > 0 && between(node, body).some(isIf);
    found.push(...marks.map((mark) => ({ ...mark, isConditional: mark.isConditional || isInIf })));
    return marks.length === 0;
  });
  return found;
}

function earlyExitsIn(body: Node): Mark[] {
  return statementsOf(body)
    .filter(leavesEarly)
    .map(({ line }) => ({ kind: 'cut short', isConditional: true, line }));
}

/** What the statements just above assign. Further up, something may have changed in between. */
function variablesAbove(assertion: Node, { setup }: Written): Map<string, string[]> {
  const statement = assertion.parent?.type === 'expression_statement' ? assertion.parent : assertion;
  const above = childrenOf(statement.parent).filter(({ start }) => start < statement.start);
  const variables = new Map<string, string[]>();
  for (const tokens of [
    ...(setup ? [setup] : []),
    ...above
      .slice(-NEAR_STATEMENTS)
      .toReversed()
      .map((node) => tokensOf(node)),
  ]) {
    const [targets = [], values] = split(tokens, /^:?=$/);
    if (!values || targets.includes('.')) break;
    const names = split(split(targets, /^:$/)[0] ?? [], /^,$/).map((words) => words.at(-1) ?? '');
    for (const [index, value] of split(values, /^,$/).entries())
      if (!variables.has(names[index] ?? '')) variables.set(names[index] ?? '', value);
  }
  return variables;
}
