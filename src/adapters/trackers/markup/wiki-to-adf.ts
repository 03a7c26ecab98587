import { codeBlock, paragraph, type AdfNode } from './adf.ts';
import { wikiInline } from './wiki-inline.ts';

/** Macros that span lines. One left open runs to the end, as it does in Jira. */
const MACRO =
  /(?<!\\|(?<!\{)\{)\{(code|noformat|quote|panel)(?::([^}\n]{0,200}))?\}(.*?)(?:(?<!\\)\{\1\}|$)/gis;
const HEADING = /^\s*h([1-6])\.\s+(.*)$/;
const QUOTE = /^\s*bq\.\s+(.*)$/;
const ITEM = /^\s*([*#]{1,10}|-)\s(.*)$/;
const CELL = /(\|\|?)((?:\\.|\[[^\]\n]{0,2000}\]|[^|])*)/g;

export function wikiToAdf(wiki: string): AdfNode[] {
  const source = wiki.replaceAll(/\r\n?/g, '\n');
  const page = new Page();
  let position = 0;
  for (const match of source.matchAll(MACRO)) {
    const [whole, name = '', parameters = '', body = ''] = match;
    page.addText(source.slice(position, match.index).replace(/\n$/, ''));
    page.addMacro(macro(name.toLowerCase(), parameters.split('|'), body));
    position = match.index + whole.length;
    if (source[position] === '\n') position += 1;
  }
  page.addText(source.slice(position));
  return page.blocks;
}

function macro(name: string, parameters: string[], body: string): AdfNode {
  const named = (key: string): string | undefined =>
    parameters.find((parameter) => parameter.startsWith(`${key}=`))?.slice(key.length + 1);
  if (name === 'quote') return { type: 'blockquote', content: wikiToAdf(body) };
  if (name === 'panel') return { type: 'panel', attrs: { title: named('title') }, content: wikiToAdf(body) };
  const language = named('language') ?? parameters.find((parameter) => !parameter.includes('='));
  return codeBlock(body.replaceAll(/^\n|\n$/g, ''), language === 'none' ? undefined : language);
}

/** Builds blocks line by line. A blank line ends whatever is open. */
class Page {
  readonly blocks: AdfNode[] = [];
  /** The items of each open list, outermost first. */
  #lists: { type: string; content: AdfNode[] }[] = [];
  #rows: AdfNode[] | null = null;
  #sentence: AdfNode[] | null = null;

  addText(text: string): void {
    if (text === '') return;
    for (const line of text.split('\n')) this.#addLine(line);
  }

  addMacro(node: AdfNode): void {
    this.#container().push(node);
    this.#sentence = this.#rows = null;
  }

  #addLine(line: string): void {
    const [, level, heading] = HEADING.exec(line) ?? [];
    const [, quote] = QUOTE.exec(line) ?? [];
    const [, bullets, item = ''] = ITEM.exec(line) ?? [];
    if (line.trim() === '') this.#start();
    else if (heading !== undefined)
      this.#start({ type: 'heading', attrs: { level }, content: wikiInline(heading) });
    else if (quote !== undefined)
      this.#start({ type: 'blockquote', content: [paragraph(wikiInline(quote))] });
    else if (/^\s*-{4,}\s*$/.test(line)) this.#start({ type: 'rule' });
    else if (bullets !== undefined) this.#addItem(bullets, item);
    else if (/^\s*\|/.test(line)) this.#addRow(line.trim());
    else if (this.#sentence) this.#sentence.push({ type: 'hardBreak' }, ...wikiInline(line));
    else this.#addParagraph(line);
  }

  #start(...blocks: AdfNode[]): void {
    this.blocks.push(...blocks);
    this.#lists = [];
    this.#sentence = this.#rows = null;
  }

  #container(): AdfNode[] {
    return this.#lists.at(-1)?.content.at(-1)?.content ?? this.blocks;
  }

  #addParagraph(text: string): void {
    this.#rows = null;
    this.#sentence = wikiInline(text);
    this.#container().push(paragraph(this.#sentence));
  }

  #addItem(bullets: string, text: string): void {
    const type = bullets.endsWith('#') ? 'orderedList' : 'bulletList';
    this.#lists = this.#lists.slice(0, bullets.length);
    if (this.#lists.length === bullets.length && this.#lists.at(-1)?.type !== type) this.#lists.pop();
    if (this.#lists.length < bullets.length) {
      const list = { type, content: [] };
      this.#container().push(list);
      this.#lists.push(list);
    }
    this.#lists.at(-1)?.content.push({ type: 'listItem', content: [] });
    this.#addParagraph(text);
  }

  #addRow(line: string): void {
    if (!this.#rows) {
      const rows: AdfNode[] = [];
      this.#start({ type: 'table', content: rows });
      this.#rows = rows;
    }
    const cells = [...line.matchAll(CELL)].filter(([, , text]) => text !== '');
    this.#rows.push({
      type: 'tableRow',
      content: cells.map(([, bar, text = '']) => ({
        type: bar === '||' ? 'tableHeader' : 'tableCell',
        content: [paragraph(wikiInline(text.trim()))],
      })),
    });
  }
}
