import { fenceFor } from '../../../basics/markdown.ts';
import { attr, plainText, type AdfNode } from './adf.ts';
import { inlineMarkdown, isInline, type Mentions } from './inline-markdown.ts';

const LISTS = new Set(['bulletList', 'orderedList', 'taskList', 'decisionList']);

/** Text is not escaped: people and models read the result, and a backslash would change a path or a name. */
export function adfToMarkdown(document: AdfNode, mentions: Mentions = new Map()): string {
  function blocks(nodes: AdfNode[] = [], inItem = false): string {
    let text = '';
    for (const node of withParagraphs(nodes)) {
      const rendered = block(node);
      if (rendered.trim() === '') continue;
      if (text !== '') text += inItem && LISTS.has(node.type) ? '\n' : '\n\n';
      text += rendered;
    }
    return text;
  }

  function block(node: AdfNode): string {
    const { content = [] } = node;
    if (LISTS.has(node.type)) return content.map((item, index) => listItem(node, item, index)).join('\n');
    switch (node.type) {
      case 'paragraph':
        return content.every(isInline) ? inlineMarkdown(content, mentions) : blocks(content);
      case 'heading':
        return `${'#'.repeat(Math.min(Math.max(Number(attr(node, 'level')) || 1, 1), 6))} ${blocks(content)}`;
      case 'codeBlock': {
        const code = plainText(node);
        const fence = fenceFor(code, 3);
        return `${fence}${attr(node, 'language')}\n${code}\n${fence}`;
      }
      case 'blockquote':
        return blocks(content)
          .split('\n')
          .map((line) => (line ? `> ${line}` : '>'))
          .join('\n');
      case 'rule':
        return '---';
      case 'table':
        return table(content);
      case 'media':
        return `[attachment: ${attr(node, 'alt') || attr(node, 'url') || attr(node, 'id')}]`;
      case 'blockCard':
      case 'embedCard':
        return attr(node, 'url');
      default: {
        // A panel is its author's own words, so it must not read as a quote.
        const title = attr(node, 'title');
        return [title && `**${title}**`, blocks(content)].filter(Boolean).join('\n\n');
      }
    }
  }

  function listItem(list: AdfNode, item: AdfNode, index: number): string {
    // A task list holds its sublists beside its items, not inside them.
    if (LISTS.has(item.type)) return `  ${indent(block(item), 2)}`;
    const bullet = list.type === 'orderedList' ? `${Number(attr(list, 'order') || 1) + index}. ` : '- ';
    const box = list.type === 'taskList' ? `[${attr(item, 'state') === 'DONE' ? 'x' : ' '}] ` : '';
    return bullet + box + indent(blocks(item.content, true), bullet.length);
  }

  function table(rows: AdfNode[]): string {
    const cell = ({ content }: AdfNode): string =>
      blocks(content).replaceAll('|', '\\|').replaceAll(/\n+/g, '<br>');
    const cells = rows.map(({ content = [] }) => content.map(cell));
    const columns = Array.from({ length: Math.max(0, ...cells.map((row) => row.length)) }, () => '---');
    return cells
      .toSpliced(1, 0, columns)
      .map((row) => `| ${columns.map((_, index) => row[index] ?? '').join(' | ')} |`)
      .join('\n');
  }

  return blocks([document]).trimEnd();
}

/** Gathers each run of inline nodes, as a task item holds them, into a paragraph. */
function withParagraphs(nodes: AdfNode[]): AdfNode[] {
  const result: AdfNode[] = [];
  let run: AdfNode[] | null = null;
  for (const node of nodes) {
    if (!isInline(node)) {
      run = null;
      result.push(node);
    } else if (run) {
      run.push(node);
    } else {
      run = [node];
      result.push({ type: 'paragraph', content: run });
    }
  }
  return result;
}

function indent(text: string, width: number): string {
  return text.replaceAll(/\n(?=.)/g, `\n${' '.repeat(width)}`);
}
