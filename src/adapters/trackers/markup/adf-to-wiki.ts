import { attr, plainText, type AdfNode } from './adf.ts';

const EFFECTS: Readonly<Record<string, string>> = { strong: '*', em: '_', strike: '-' };
const BULLETS: Readonly<Record<string, string>> = { bulletList: '*', orderedList: '#' };

/** Jira prints an error above code in a language that it cannot colour. */
const LANGUAGES = new Set(
  'bash c cpp css go groovy html java javascript js json php python ruby scala sh sql swift xml yaml'.split(
    ' ',
  ),
);

/** Writes the nodes that `markdownToAdf` makes. */
export function adfToWiki(blocks: AdfNode[]): string {
  return blocks.map(block).filter(Boolean).join('\n\n');
}

function block(node: AdfNode): string {
  const { content = [] } = node;
  switch (node.type) {
    case 'heading':
      return `h${attr(node, 'level')}. ${inline(content, ' ')}`;
    case 'codeBlock':
      return code(plainText(node), attr(node, 'language'));
    case 'blockquote':
      // Code inside cannot escape the tag, so an invisible space keeps it from closing the quote.
      return `{quote}\n${adfToWiki(content).replaceAll(/(?<!\\)\{(?=quote\})/gi, '{\u200b')}\n{quote}`;
    case 'bulletList':
    case 'orderedList':
      return list(node, '');
    case 'table':
      return content.map(row).join('\n');
    case 'rule':
      return '----';
    default:
      return inline(content, '\n');
  }
}

/** Nothing can be escaped inside a block, so it is closed by a tag that its text lacks. */
function code(text: string, language: string): string {
  if (LANGUAGES.has(language) && !/\{code/i.test(text)) return `{code:${language}}\n${text}\n{code}`;
  if (!/\{noformat/i.test(text)) return `{noformat}\n${text}\n{noformat}`;
  return `{code:none}\n${text.replaceAll(/\{(?=code)/gi, '{\u200b')}\n{code}`;
}

function list(node: AdfNode, outer: string): string {
  const bullets = outer + BULLETS[node.type];
  const part = (child: AdfNode): string => (child.type in BULLETS ? list(child, bullets) : block(child));
  return (node.content ?? [])
    .map(({ content = [] }) => `${bullets} ${content.map(part).join('\n')}`)
    .join('\n');
}

function row({ content: cells = [] }: AdfNode): string {
  const bar = cells[0]?.type === 'tableHeader' ? '||' : '|';
  return bar + cells.map(({ content = [] }) => adfToWiki(content) || ' ').join(bar) + bar;
}

function inline(nodes: AdfNode[], lineBreak: string): string {
  return nodes
    .map((node, index) => {
      if (node.type === 'hardBreak') return lineBreak;
      const touching =
        /[\p{L}\p{N}]$/u.test(nodes[index - 1]?.text ?? '') ||
        /^[\p{L}\p{N}]/u.test(nodes[index + 1]?.text ?? '');
      return styled(node, touching);
    })
    .join('');
}

/** An effect that touches a word needs braces: `{*}un{*}done`. */
function styled({ text = '', marks = [] }: AdfNode, touching: boolean): string {
  const core = text.trim();
  if (core === '') return text;
  const wiki = marks.reduceRight((inner, mark) => {
    if (mark.type === 'code') return `{{${inner}}}`;
    if (mark.type === 'textColor') return `{color:${attr(mark, 'color')}}${inner}{color}`;
    if (mark.type === 'link')
      return `[${inner}|${attr(mark, 'href').replaceAll(/[|[\]{}\\\s]/g, encodeURIComponent)}]`;
    const effect = touching && core === text ? `{${EFFECTS[mark.type]}}` : EFFECTS[mark.type];
    return `${effect}${inner}${effect}`;
  }, escaped(core));
  return text.replace(core, () => wiki);
}

/** A hyphen or underscore inside a word is left bare, so that keys and names stay searchable. */
function escaped(text: string): string {
  return text
    .replaceAll(/&(?=#?\w+;)|\\/g, (character) => `&#${character.charCodeAt(0)};`)
    .replaceAll(/[{}[\]|*^~!]|\?(?=\?)|(?<![\p{L}\p{N}])[-+_]|[-+_](?![\p{L}\p{N}])|^#/gu, '\\$&')
    .replace(/^(h[1-6]|bq)\./, '$1&#46;');
}
