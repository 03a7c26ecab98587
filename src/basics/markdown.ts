export function paragraphs(...parts: (string | false | null | undefined)[]): string {
  return parts.filter(Boolean).join('\n\n');
}

/** A heading and its list, or nothing when the list is empty. */
export function section(heading: string, items: string[]): string | false {
  return (
    items.length > 0 &&
    `${heading}\n\n${items.map((item) => `- ${item.replaceAll('\n', '\n  ')}`).join('\n')}`
  );
}

export function countOf(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}

export function fenceFor(text: string, shortest: number): string {
  return '`'.repeat(
    (text.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length + 1), shortest),
  );
}

export function code(text: string): string {
  const fence = fenceFor(text, 1);
  const padding = fence.length > 1 ? ' ' : '';
  return fence + padding + text.replaceAll('\n', ' ') + padding + fence;
}

export function codeBlock(text: string, language = ''): string {
  const fence = fenceFor(text, 3);
  return `${fence}${language}\n${text.trimEnd()}\n${fence}`;
}

/** Keeps the start and, at more length, the end, where a failing command usually says why. */
export function excerpt(text: string, characters: number): string {
  if (text.length <= characters) return text;
  const start = Math.floor(characters / 4);
  return `${text.slice(0, start)}\n… ${text.length - characters} characters left out …\n${text.slice(start - characters)}`;
}

export function bullets(items: string[]): string {
  return items.map((item) => `- ${item}`).join('\n');
}

/** An item such as "+ is accepted" would otherwise begin a list of its own, a heading or a code block. */
export function literalBullets(items: string[]): string {
  return bullets(items.map((item) => item.replace(/^(?=[-+*#]+ |>|```|~~~)|(?<=^\d+)(?=[.)] )/, '\\')));
}

/** At most `limit` UTF-16 units, ending in an ellipsis when cut. */
export function shorten(text: string, limit: number): string {
  if (text.length <= limit) return text;
  return `${text.slice(0, limit - 1).replace(/[\uD800-\uDBFF]$/, '')}…`;
}

export function oneLine(text: string): string {
  return text.replace(/\s+/g, ' ').trim();
}

export function table(headings: string[], rows: string[][]): string {
  if (rows.length === 0) return '';
  return [headings, headings.map(() => '---'), ...rows]
    .map((cells) => `| ${cells.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |`)
    .join('\n');
}
