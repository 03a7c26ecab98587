const FENCE = /^\s*(?:(?:[-*+]|\d+[.)])\s+)?(?:(`{3,})[^`]*|(~{3,}).*)$/;
const WIKI_BLOCK = /\{(code|noformat)(?::[^{}\n]*)?\}[^]*?\{\1\}/g;
const HTML_COMMENT = /^[ \t]*<!--[^]*?(?:-->|(?![^]))/gm;

export function withUnixLineEnds(text: string): string {
  return text.replace(/\r\n?/g, '\n');
}

/** As much white space as there was text, so that positions still hold. */
export function blank(text: string): string {
  return text.replace(/[^\n]/g, ' ');
}

/** Blanks what is not the author's prose: fenced code, Jira's `{code}` and `{noformat}`, and a template's comments. */
export function blankCodeBlocks(text: string): string {
  let openFence: string | undefined;
  const lines = text.split('\n').map((line) => {
    if (openFence === undefined) {
      const [, backticks, tildes] = FENCE.exec(line) ?? [];
      openFence = backticks ?? tildes;
      return openFence === undefined ? line : blank(line);
    }
    if (line.trim().startsWith(openFence) && /^[`~]+$/.test(line.trim())) openFence = undefined;
    return blank(line);
  });
  return lines.join('\n').replace(WIKI_BLOCK, blank).replace(HTML_COMMENT, blank);
}
