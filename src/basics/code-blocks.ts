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
  return blankFenced(text).blanked.replace(WIKI_BLOCK, blank).replace(HTML_COMMENT, blank);
}

/** A code fence or a comment that is left open would take in whatever is put after the text. */
export function withBlocksClosed(text: string): string {
  const { blanked, openFence } = blankFenced(text);
  const comment = blanked.match(HTML_COMMENT)?.at(-1);
  const closed = openFence === undefined ? text : `${text}\n${openFence}`;
  return comment === undefined || comment.endsWith('-->') ? closed : `${closed}\n-->`;
}

function blankFenced(text: string): { blanked: string; openFence: string | undefined } {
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
  return { blanked: lines.join('\n'), openFence };
}
