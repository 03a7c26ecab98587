import { fenceFor } from '../../../basics/markdown.ts';
import { attr, type AdfMark, type AdfNode } from './adf.ts';

/** What a mention of an account reads as, by account id, without its `@`. */
export type Mentions = ReadonlyMap<string, string>;

const BLOCKS_WITHOUT_CONTENT = new Set(['rule', 'media', 'blockCard', 'embedCard', 'paragraph', 'codeBlock']);

/** Outermost first. */
const MARKS = ['link', 'strong', 'em', 'strike', 'code'];
const DELIMITERS: Readonly<Record<string, string>> = { strong: '**', em: '*', strike: '~~' };

export function isInline(node: AdfNode): boolean {
  return node.content === undefined && !BLOCKS_WITHOUT_CONTENT.has(node.type);
}

/** Neighbours that share a mark are wrapped once: the editor splits text at any point. */
export function inlineMarkdown(nodes: AdfNode[], mentions: Mentions, [type, ...inner] = MARKS): string {
  if (type === undefined) return nodes.map((node) => leaf(node, mentions)).join('');
  const runs: { mark: AdfMark | undefined; nodes: AdfNode[] }[] = [];
  const identity = (mark: AdfMark | undefined): string | undefined => mark && attr(mark, 'href');
  for (const node of nodes) {
    const mark = node.marks?.find((candidate) => candidate.type === type);
    const last = runs.at(-1);
    if (last && identity(last.mark) === identity(mark)) last.nodes.push(node);
    else runs.push({ mark, nodes: [node] });
  }
  return runs.map((run) => wrap(inlineMarkdown(run.nodes, mentions, inner), run.mark)).join('');
}

function wrap(text: string, mark: AdfMark | undefined): string {
  const core = text.trim();
  if (!mark || core === '') return text;
  if (mark.type === 'link') return text === attr(mark, 'href') ? text : `[${text}](${attr(mark, 'href')})`;
  if (mark.type === 'code') {
    const ticks = fenceFor(text, 1);
    const pad = ticks.length > 1 ? ' ' : '';
    return ticks + pad + text + pad + ticks;
  }
  // Markdown's delimiters must touch the words.
  const delimiter = DELIMITERS[mark.type] ?? '';
  return text.replace(core, () => delimiter + core + delimiter);
}

function leaf(node: AdfNode, mentions: Mentions): string {
  switch (node.type) {
    case 'hardBreak':
      return '\n';
    case 'mention': {
      const id = attr(node, 'id');
      return `@${mentions.get(id) ?? (attr(node, 'text').replace(/^@/, '') || id)}`;
    }
    case 'date':
      return new Date(Number(attr(node, 'timestamp'))).toJSON()?.slice(0, 10) ?? '';
    case 'mediaInline':
      return `[attachment: ${attr(node, 'alt') || attr(node, 'id')}]`;
    case 'placeholder':
      return '';
    default:
      return node.text ?? (attr(node, 'text') || attr(node, 'url') || attr(node, 'shortName'));
  }
}
