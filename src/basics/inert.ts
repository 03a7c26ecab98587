/** People's and models' words must not become HTML, a mention, a ticked box or one of our markers on a forge. */
export function inert(markdown: string): string {
  return markdown
    .replaceAll('[//]: #', '[//] #')
    .split(/(^```[^]*?^```$|`[^`\n]+`)/m)
    .map((part, index) =>
      index % 2 === 1
        ? part
        : part
            .replaceAll('<', '&lt;')
            .replaceAll('```', '\\`\\`\\`')
            .replace(/(?<!\w)@(?=\w)/g, '@\u200b')
            .replace(/^(\s*[-*+] )\[x\]/gim, '$1\\[x]'),
    )
    .join('');
}
