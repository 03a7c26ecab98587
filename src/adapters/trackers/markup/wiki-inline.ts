import { textNodes, type AdfMark, type AdfNode } from './adf.ts';

const EFFECTS: Readonly<Record<string, string>> = { '*': 'strong', _: 'em', '-': 'strike', '+': 'underline' };

// Each span is bounded, so that a line full of unclosed ones is still read in linear time.
const INLINE = new RegExp(
  [
    String.raw`(?<lineBreak>\\\\(?=\s|$) ?)`,
    String.raw`\\[^\p{L}\p{N}\s]`,
    String.raw`\{\{(?<code>(?:\\.|[^\\\n]){1,1000}?)\}\}(?!\})`,
    String.raw`\[~(?:accountid:)?(?<account>[^\]\n]{1,200})\]`,
    String.raw`\[(?:(?<label>(?:\\.|[^\\\[\]|\n]){1,1000})\|)?(?<href>(?:https?://|mailto:)[^\]|\s]{1,2000})(?:\|[^\]\n]{0,200})?\]`,
    String.raw`https?://[^\s{\\]*[\p{L}\p{N}/]`,
    String.raw`(?<dropped>\{(?:color|anchor)(?::[^}\n]{0,100})?\})`,
    String.raw`!(?<image>[^\s!|][^!|\n]{0,200}\.(?:png|jpe?g|gif|svg))(?:\|[^!\n]{0,200})?!`,
    String.raw`\{(?<braced>[*_+\-])\}(?<bracedText>.{1,1000}?)\{\k<braced>\}`,
    String.raw`(?<![\p{L}\p{N}])(?<effect>[*_+\-])(?!\s|\k<effect>)(?<text>(?:\\.|[^\\\n]){1,1000}?)(?<!\s)\k<effect>(?![\p{L}\p{N}])`,
  ].join('|'),
  'gu',
);

export function wikiInline(source: string, marks: AdfMark[] = []): AdfNode[] {
  const nodes: AdfNode[] = [];
  let position = 0;
  for (const match of source.matchAll(INLINE)) {
    const span = spanOf(match.groups ?? {}, marks);
    if (span === null) continue;
    nodes.push(...textNodes(unescaped(source.slice(position, match.index)), marks), ...span);
    position = match.index + match[0].length;
  }
  return [...nodes, ...textNodes(unescaped(source.slice(position)), marks)];
}

/** Null for an escape or a bare URL, which are matched only so that nothing inside them is. */
function spanOf(found: Record<string, string | undefined>, marks: AdfMark[]): AdfNode[] | null {
  const { lineBreak, code, account, label, href, dropped, image } = found;
  if (lineBreak) return [{ type: 'hardBreak' }];
  // The visual editor pads code with empty braces.
  if (code) return textNodes(unescaped(code.replace(/^\{\}(.*)\{\}$/, '$1')), [...marks, { type: 'code' }]);
  if (account) return [{ type: 'mention', attrs: { id: account } }];
  if (href) {
    const linked = [...marks, { type: 'link', attrs: { href } }];
    return label ? wikiInline(label, linked) : textNodes(href, linked);
  }
  if (dropped) return [];
  if (image) return [{ type: 'mediaInline', attrs: { alt: image } }];
  const type = EFFECTS[found.effect ?? found.braced ?? ''];
  return type ? wikiInline(found.text ?? found.bracedText ?? '', [...marks, { type }]) : null;
}

function unescaped(text: string): string {
  return text.replaceAll(
    /\\([{}[\]|*^~!?#+_-])|&#(\d{2,4});/g,
    (_all, character?: string, code?: string) => character ?? String.fromCharCode(Number(code)),
  );
}
