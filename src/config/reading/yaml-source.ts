import { isAlias, isMap, isNode, isScalar, isSeq, LineCounter, parseDocument, visit } from 'yaml';
import type { Document, ErrorCode } from 'yaml';
import type { UsageError } from '../../basics/errors.ts';
import { refusal, type KeyPath, type Problem } from './problems.ts';

const QUOTE_IT = 'If a value holds YAML punctuation, put it in single quotes';
const INDENT_IT =
  'Indent the keys of one section alike, with spaces and no tabs, and put a space after each colon';

// The parser's own messages quote the source, which may be a credential.
const SYNTAX_FIXES: Partial<Record<ErrorCode, string>> = {
  BAD_DQ_ESCAPE: 'A backslash in double quotes starts an escape. Use single quotes',
  BAD_INDENT: `${INDENT_IT}; close any bracket`,
  BLOCK_AS_IMPLICIT_KEY: `${INDENT_IT}. ${QUOTE_IT}`,
  DUPLICATE_KEY: 'This key appears twice in its section. Remove one',
  MISSING_CHAR: 'A closing quote or bracket, a comma or a colon is missing. Add it',
  MULTILINE_IMPLICIT_KEY: INDENT_IT,
  MULTIPLE_DOCS: 'A second document starts here. Remove the "---"',
  TAB_AS_INDENT: 'Indent with spaces, not tabs',
};

/** A well-formed YAML text that can say where each key is. */
export interface YamlSource {
  document: Document;
  /** Plain data. A key that is left empty is absent. */
  data(): unknown;
  /** One error for all the problems, each at the line of its key or of the nearest section that is there. */
  refusal(problems: Problem[]): UsageError;
}

export function parseYaml(typed: string, file: string): YamlSource {
  // Text copied from a web page has no-break spaces, which YAML does not count as spaces.
  const text = typed.replace(/\r\n?/g, '\n').replaceAll('\u00A0', ' ');
  const lines = new LineCounter();
  const document = parseDocument(text, {
    lineCounter: lines,
    merge: true,
    prettyErrors: false,
    logLevel: 'error',
  });
  const lineAt = (offset: number | undefined): number | undefined =>
    offset === undefined ? undefined : lines.linePos(offset).line;
  const lineOf = (path: KeyPath): number | undefined => lineAt(offsetOf(document, document.contents, path));

  const faults = syntaxFaults(document).map(({ offset, fix }) => ({
    path: [],
    line: lineAt(offset),
    text: `This is not valid YAML. ${fix}`,
  }));
  if (faults.length > 0) throw refusal(file, faults);

  return {
    document,
    data: () => plainData(document, file),
    refusal: (problems) =>
      refusal(
        file,
        problems.map((problem) => ({ ...problem, line: lineOf(problem.path) })),
      ),
  };
}

interface SyntaxFault {
  offset: number | undefined;
  fix: string;
}

function syntaxFaults(document: Document): SyntaxFault[] {
  const faults: SyntaxFault[] = [...document.errors, ...document.warnings].map(({ code, pos }) => ({
    offset: pos[0],
    fix: SYNTAX_FIXES[code] ?? QUOTE_IT,
  }));
  if (faults.length > 0) return faults;

  // These are well-formed, but YAML would silently read something other than what was meant.
  visit(document, {
    Pair(_, { key, value }) {
      if (value !== null || !isNode(key)) return;
      const fix = 'A key has no value. Put a space after its colon, or quote a value that holds a comma';
      faults.push({ offset: key.range?.[0], fix });
    },
    Scalar(_, { tag, range }) {
      if (tag === '!') faults.push({ offset: range?.[0], fix: 'Put a value that starts with ! in quotes' });
    },
    Alias(_, alias) {
      if (alias.resolve(document)) return;
      faults.push({
        offset: alias.range?.[0],
        fix: 'Put a value that starts with * in quotes, or add its anchor',
      });
    },
  });
  return faults;
}

function plainData(document: Document, file: string): unknown {
  try {
    return JSON.parse(JSON.stringify(document.toJS() ?? {}, (_, value: unknown) => value ?? undefined));
  } catch {
    const text =
      'An alias contains itself, repeats too often or merges what is no mapping. Write its values out';
    throw refusal(file, [{ path: [], text }]);
  }
}

function offsetOf(document: Document, node: unknown, path: KeyPath): number | undefined {
  const [step, ...rest] = path;
  if (step === undefined) return undefined;
  if (isAlias(node)) return offsetOf(document, node.resolve(document), path);
  if (isSeq(node)) {
    const item = node.items[Number(step)];
    return isNode(item) ? (offsetOf(document, item, rest) ?? item.range?.[0]) : undefined;
  }
  const pair = isMap(node)
    ? node.items.find(({ key }) => isScalar(key) && String(key.value) === step)
    : undefined;
  return isNode(pair?.key) ? (offsetOf(document, pair.value, rest) ?? pair.key.range?.[0]) : undefined;
}
