import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Marked } from 'marked';
import { expect, test } from 'vitest';

const read = (file) => readFileSync(file, 'utf8');

const filesIn = (folder) =>
  readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name));

/** Every token of that type, however deep in a list or table. */
function tokensIn(markdown, type) {
  const marked = new Marked();
  const found = [];
  void marked.walkTokens(marked.lexer(markdown), (token) => {
    if (token.type === type) found.push(token);
  });
  return found;
}

function plainText(token) {
  if (token.type === 'html' || token.type === 'image') return '';
  return token.tokens ? token.tokens.map(plainText).join('') : token.text;
}

/** As GitHub makes them: lower case, no punctuation, a hyphen for each space, and a number after a repeat. */
function anchorsIn(markdown) {
  const anchors = [];
  for (const heading of tokensIn(markdown, 'heading')) {
    const slug = plainText(heading)
      .toLowerCase()
      .replace(/[^\p{L}\p{M}\p{N}_ -]/gu, '')
      .replaceAll(' ', '-');
    let anchor = slug;
    for (let repeat = 1; anchors.includes(anchor); repeat++) anchor = `${slug}-${repeat}`;
    anchors.push(anchor);
  }
  return anchors;
}

const relativeLinksIn = (markdown) =>
  [...tokensIn(markdown, 'link'), ...tokensIn(markdown, 'image')]
    .map(({ href }) => href)
    .filter((href) => !/^([a-z][a-z\d+.-]*:|\/\/)/i.test(href));

function isBroken(page, href) {
  const [path, anchor] = href.split('#').map(decodeURIComponent);
  const target = path === '' ? page : join(dirname(page), path);
  if (!existsSync(target)) return true;
  if (anchor === undefined) return false;
  return !target.endsWith('.md') || !anchorsIn(read(target)).includes(anchor);
}

/** The text of the code spans in each row's first cell. */
const messagesByRow = (markdown) =>
  tokensIn(markdown, 'table')
    .flatMap(({ rows }) => rows)
    .map(([first]) => first.tokens.filter(({ type }) => type === 'codespan').map(({ text }) => text));

const unescaped = (code) => code.replace(/\\([`'"])/g, '$1');

const sources = [...filesIn('src'), ...filesIn('scripts')].map((file) => unescaped(read(file)));

/** The fixed parts must share a file, or a short one such as "The" would be found anywhere. */
function isInSource(message) {
  const parts = message.split('…').map((part) => part.trim());
  return parts.some(Boolean) && sources.some((source) => parts.every((part) => source.includes(part)));
}

test('every relative link and image in the manual leads to a file, and every anchor to a heading', () => {
  const pages = ['README.md', 'CONTRIBUTING.md', ...filesIn('docs').filter((file) => file.endsWith('.md'))];
  const links = pages.flatMap((page) => relativeLinksIn(read(page)).map((href) => ({ page, href })));

  const broken = links.filter(({ page, href }) => isBroken(page, href));

  expect(links.length).toBeGreaterThan(200);
  expect(broken.map(({ page, href }) => `${page}: ${href}`)).toEqual([]);
});

test('a link to a missing file or heading is noticed, in a table or a list too', () => {
  const markdown = [
    '[fine](glossary.md#glossary), [here](#troubleshooting), [outside](https://example.com), `[code](no.md)`',
    '| Page |\n|---|\n| [file](no-such-page.md) |',
    '- [heading](glossary.md#no-such-heading) and ![image](no-such-image.png)',
  ].join('\n\n');

  expect(relativeLinksIn(markdown).filter((href) => isBroken('docs/troubleshooting.md', href))).toEqual([
    'no-such-page.md',
    'glossary.md#no-such-heading',
    'no-such-image.png',
  ]);
});

test("anchors follow GitHub's rules", () => {
  const markdown =
    "# A ticket's life\n## `agents.NAME`\n## Red & [green](x.md)\n## Set-up\n## Set-up\n```\n# code\n```";

  expect(anchorsIn(markdown)).toEqual(['a-tickets-life', 'agentsname', 'red--green', 'set-up', 'set-up-1']);
});

test('every message on the troubleshooting page is in the source', () => {
  const rows = messagesByRow(read('docs/troubleshooting.md'));

  expect(rows.length).toBeGreaterThan(35);
  expect(rows.filter((messages) => messages.length === 0)).toEqual([]);
  expect(rows.flat().filter((message) => !isInSource(message))).toEqual([]);
});

test.each(['The moon is made of cheese.', 'The disk is full … of cheese', '…'])(
  'the made-up message "%s" is not found',
  (message) => {
    expect(isInSource(message)).toBe(false);
  },
);

test('backticks and quotes that the source escapes are matched as they are printed', () => {
  expect(unescaped(String.raw`Run \`doctor\` on the lane\'s \"repo\".`)).toBe(
    'Run `doctor` on the lane\'s "repo".',
  );
});
