import { Marked, type MarkedToken, type Token, type Tokens } from 'marked';
import { codeBlock, paragraph, textNodes, type AdfMark, type AdfNode } from './adf.ts';

const never = (): undefined => undefined;

// Jira shows no HTML, so `Promise<string>` is text. So is a line that looks like a link definition.
const markdown = new Marked({ tokenizer: { html: never, tag: never, def: never } });

/** The blocks of a document that is valid against the ADF schema. */
export function markdownToAdf(source: string): AdfNode[] {
  try {
    return blocks(markdown.lexer(source), false);
  } catch (error) {
    // Thousands of nested quotes overflow marked's stack, and the words must still get through.
    if (error instanceof RangeError) return [codeBlock(source, undefined)];
    throw error;
  }
}

/** Marked's types allow for the tokens of extensions, and we load none. */
function builtIn(tokens: Token[] = []): MarkedToken[] {
  return tokens.filter((token): token is MarkedToken => token.type !== 'space');
}

/** Inside a quote or a list, ADF allows only paragraphs, lists and code. */
function blocks(tokens: Token[], nested: boolean): AdfNode[] {
  return builtIn(tokens).flatMap((token): AdfNode[] => {
    if (token.type === 'checkbox') return [];
    if (token.type === 'paragraph' || token.type === 'text') return [paragraph(inlines(token.tokens))];
    if (token.type === 'code') return [codeBlock(token.text, token.lang?.split(/\s/)[0])];
    if (token.type === 'list') return [list(token)];
    if (token.type === 'blockquote') {
      return nested ? blocks(token.tokens, true) : [{ type: 'blockquote', content: children(token.tokens) }];
    }
    if (token.type === 'heading') {
      return nested
        ? [paragraph(inlines(token.tokens, [{ type: 'strong' }]))]
        : [{ type: 'heading', attrs: { level: token.depth }, content: inlines(token.tokens) }];
    }
    if (token.type === 'hr' && !nested) return [{ type: 'rule' }];
    if (token.type === 'table' && !nested) return [table(token)];
    return [paragraph(textNodes(token.raw.trimEnd()))];
  });
}

/** Jira wants a quote or a list item to open with a paragraph. */
function children(tokens: Token[], lead = ''): AdfNode[] {
  const content = blocks(tokens, true);
  const opening = content[0]?.type === 'paragraph' ? content.shift()?.content : [];
  return [paragraph([...textNodes(lead), ...(opening ?? [])]), ...content];
}

/** Boxes stay text: Jira's own task lists hold no blocks, and wiki markup has none. */
function list({ ordered, start, items }: Tokens.List): AdfNode {
  const box = ({ task, checked }: Tokens.ListItem): string => (task ? `[${checked ? 'x' : ' '}] ` : '');
  const content = items.map((item) => ({ type: 'listItem', content: children(item.tokens, box(item)) }));
  return ordered
    ? { type: 'orderedList', attrs: { order: Number(start) }, content }
    : { type: 'bulletList', content };
}

function table({ header, rows }: Tokens.Table): AdfNode {
  const row = (cells: Tokens.TableCell[], type: string): AdfNode => ({
    type: 'tableRow',
    content: cells.map((cell) => ({ type, content: [paragraph(inlines(cell.tokens))] })),
  });
  return {
    type: 'table',
    content: [row(header, 'tableHeader'), ...rows.map((cells) => row(cells, 'tableCell'))],
  };
}

function inlines(tokens: Token[] | undefined, marks: AdfMark[] = []): AdfNode[] {
  const adding = (mark: AdfMark): AdfMark[] => [...marks.filter(({ type }) => type !== mark.type), mark];
  return builtIn(tokens).flatMap((token): AdfNode[] => {
    if (token.type === 'checkbox') return [];
    if (token.type === 'br') return [{ type: 'hardBreak' }];
    if (token.type === 'text' || token.type === 'escape') return textNodes(token.text, marks);
    if (token.type === 'codespan') {
      // Code combines with no mark but a link.
      return textNodes(token.text, [...marks.filter(({ type }) => type === 'link'), { type: 'code' }]);
    }
    // `__init__` is far more often a name than emphasis.
    if ((token.type === 'strong' && !/^__\w+__$/.test(token.raw)) || token.type === 'em') {
      return inlines(token.tokens, adding({ type: token.type }));
    }
    if (token.type === 'del' && token.raw.startsWith('~~'))
      return inlines(token.tokens, adding({ type: 'strike' }));
    if ((token.type === 'link' || token.type === 'image') && /^https?:\/\//i.test(token.href)) {
      const linked = adding({ type: 'link', attrs: { href: token.href } });
      return token.text === '' ? textNodes(token.href, linked) : inlines(token.tokens, linked);
    }
    return textNodes(token.raw, marks);
  });
}
