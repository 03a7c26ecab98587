import { blankCodeBlocks, withUnixLineEnds } from '../basics/code-blocks.ts';

// Either word is redacted when it is also a configured password.
const LABEL =
  /^(?:acceptance[ -](?:criteri(?:a|on)|\[REDACTED\])|REDACTED\][ -]criteri(?:a|on)|acs?)(?: ?\([^()]*\))?(?: ?[:：] ?(.*)| [-–—] (.*)|\.)?$/i;
/** Titles that end the criteria however they are set, even as a sub-heading or a bare line. */
const OTHER_SECTION =
  /^(?:(?:(?:technical|tech|implementation|additional|dev|design|other) )?(?:notes|details|context|information)|out[ -]of[ -]scope|not in scope|non-goals|background|description|definition of done|(?:open )?questions|links|references|attachments|dependencies|test plan|steps to reproduce)(?: ?:.*)?$/i;
const CRITERION_TITLE = /^(?:scenario|given|when|then|and|but|ac[ -]?\d+)\b/i;
const HEADING = /^ {0,3}(?:(#{1,6})(?=[ \p{L}])|h([1-6])\. )/u;
const BOLD_LINE = /^(\*{1,3}|_{2,3})[^*_ ][^*]*\1:?$/;
const RULE = /^ {0,3}(?:-{3,}|={3,}|_{3,}|\*{3,})$/;

export const LIST_MARKER =
  /^ *(?:[-*+–—] +|[•◦▪▫‣·●○■☐☑✓✔✅] *|\(?(?:\d{1,3}|[a-z]|[ivx]{2,4})[.)] +|\d+(?:\.\d+)+[.)] +)/u;

/** How a title is set: 1 to 6 for a heading, and below them all for a bold line or one that ends in a colon. */
const BOLD = 7;
const PLAIN = 8;

/** The lines under each "Acceptance criteria" label, up to the next section. Sub-titles become blank lines. */
export function criteriaSections(description: string): string[][] {
  const lines = linesOf(description);
  const sections: string[][] = [];
  for (let index = 0; index < lines.length; index += 1) {
    const line = lines[index] ?? '';
    const label = LABEL.exec(titleOf(line));
    if (!label) continue;
    const body = bodyUnder(lines, index);
    sections.push([label[1] ?? label[2] ?? '', ...body]);
    index += body.length;
  }
  return sections;
}

export function isCriteriaLabel(line: string): boolean {
  return /^acceptance criteria:?$/i.test(titleOf(line));
}

export function indentOf(line: string): number {
  return line.length - line.trimStart().length;
}

function linesOf(description: string): string[] {
  const lines = blankCodeBlocks(withUnixLineEnds(description))
    .split('\n')
    .map((line) => line.replaceAll('\t', '    ').replace(/\s/g, ' ').replaceAll('\u200B', '').trimEnd());
  // An underlined heading becomes a `#` heading. A rule straight under a list item is only a rule.
  for (const [index, line] of lines.entries()) {
    const above = lines[index - 1] ?? '';
    const isTitle = /^[^\s#]/.test(above) && !LIST_MARKER.test(above) && !lines[index - 2];
    if (isTitle && /^(?:={3,}|-{3,})$/.test(line)) {
      lines[index - 1] = `${line.startsWith('=') ? '#' : '##'} ${above}`;
      lines[index] = '';
    }
  }
  return lines;
}

function bodyUnder(lines: string[], labelIndex: number): string[] {
  const label = lines[labelIndex] ?? '';
  const labelRank = rankOf(label) ?? PLAIN;
  const body: string[] = [];
  let first: string | undefined;
  let groupRank: number | undefined;

  for (let index = labelIndex + 1; index < lines.length; index += 1) {
    const line = lines[index] ?? '';
    const isNested = first !== undefined && indentOf(line) > indentOf(first);
    const isSibling =
      first !== undefined && indentOf(first) > indentOf(label) && indentOf(line) <= indentOf(label);
    if (LIST_MARKER.test(label) && isSibling && line !== '') break;
    if (RULE.test(line) && first !== undefined) break;

    const isItem = LIST_MARKER.test(line) || isNested;
    const title = titleOf(line);
    const rank = isItem ? undefined : rankOf(line);
    if (!isItem && OTHER_SECTION.test(title)) break;

    if (rank !== undefined && CRITERION_TITLE.test(title)) {
      body.push(title);
      first ??= title;
    } else if (rank !== undefined) {
      if (rank < BOLD && rank <= labelRank) break;
      const isGroup = rank < BOLD || rank === groupRank;
      if (first !== undefined && !isGroup) break;
      // "Happy path:" opens one of several groups; a longer line only introduces the list.
      if (rank < PLAIN || title.split(' ').length <= 3) groupRank = rank;
      body.push('');
    } else {
      body.push(RULE.test(line) ? '' : line);
      if (body.at(-1) !== '') first ??= line;
    }
  }
  return body;
}

function rankOf(line: string): number | undefined {
  const heading = HEADING.exec(line);
  if (heading) return heading[1]?.length ?? Number(heading[2]);
  if (BOLD_LINE.test(line.trim())) return BOLD;
  return line.endsWith(':') ? PLAIN : undefined;
}

/** The words of a line, without heading marks, emphasis, numbering or an emoji in front. */
function titleOf(line: string): string {
  return line
    .replace(HEADING, '')
    .replace(/ +/g, ' ')
    .replace(/^[^\p{L}]+/u, '')
    .replace(/^([^:]*?)[*_+]{0,3}( ?:|(?: #+)?$)[*_+]{0,3}/, '$1$2')
    .replace(/(?: #+|\*{1,3}|_{2,3})$/, '')
    .trim();
}
