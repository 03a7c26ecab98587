import { createRequire } from 'node:module';
import treeSitter, { type Parser, type TreeCursor } from '@vscode/tree-sitter-wasm';
import type { Reading, ReadSources, SourceFile } from '../ports/syntax.ts';
import type { Node } from './language.ts';
import { languageOf } from './languages.ts';
import { mutationsOf } from './mutations.ts';
import { outlineOf } from './outline.ts';

const parsers = new Map<string, Parser>();

async function parserFor(grammar: string): Promise<Parser> {
  const known = parsers.get(grammar);
  if (known) return known;
  if (parsers.size === 0) await treeSitter.Parser.init();
  const file = createRequire(import.meta.url).resolve(
    `@vscode/tree-sitter-wasm/wasm/tree-sitter-${grammar}.wasm`,
  );
  const parser = new treeSitter.Parser().setLanguage(await treeSitter.Language.load(file));
  parsers.set(grammar, parser);
  return parser;
}

function copyOf(cursor: TreeCursor, source: string, parent: Node | null, comment = ''): Node {
  const {
    nodeType: type,
    nodeIsNamed: isNamed,
    currentFieldName: role,
    startIndex: start,
    endIndex: end,
  } = cursor;
  const [line, endLine] = [cursor.startPosition.row + 1, cursor.endPosition.row + 1];
  const node: Node = {
    type,
    isNamed,
    role,
    start,
    end,
    line,
    endLine,
    parent,
    comment,
    text: source.slice(start, end),
    parts: [],
  };
  if (!cursor.gotoFirstChild()) return node;
  let above = '';
  do {
    const part = copyOf(cursor, source, node, above);
    above = part.type.includes('comment') ? part.text : '';
    if (above === '') node.parts.push(part);
  } while (cursor.gotoNextSibling());
  cursor.gotoParent();
  return node;
}

async function read(file: SourceFile): Promise<Reading | null> {
  const found = languageOf(file.path);
  const tree = found && (await parserFor(found.grammar)).parse(file.text.replace(/^\uFEFF/, ' '));
  if (!found || !tree) return null;
  const { language } = found;
  const cursor = tree.walk();
  const root = copyOf(cursor, file.text, null);
  const { hasError: hasErrors } = tree.rootNode;
  cursor.delete();
  tree.delete();
  return {
    outline: { ...outlineOf(root, language), hasErrors },
    mutations: file.mutate ? mutationsOf(root, language, file) : [],
    settings: /config|rc\.|workspace/.test(file.path) ? (language.settingsOf?.(root) ?? []) : [],
  };
}

/** Grammars take tens of megabytes and never give them back, so the daemon calls this in a child process. */
export const readSources: ReadSources = async (files) => {
  const readings: (Reading | null)[] = [];
  for (const file of files) readings.push(await read(file));
  return readings;
};
