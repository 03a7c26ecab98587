import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { AdfNode, documentOf, paragraph, textNodes } from '../../../src/adapters/trackers/markup/adf.ts';
import { adfToMarkdown } from '../../../src/adapters/trackers/markup/adf-to-markdown.ts';
import { adfToWiki } from '../../../src/adapters/trackers/markup/adf-to-wiki.ts';
import { markdownToAdf } from '../../../src/adapters/trackers/markup/markdown-to-adf.ts';
import { wikiToAdf } from '../../../src/adapters/trackers/markup/wiki-to-adf.ts';
import { tangledMarkdown } from './samples.ts';

const node = (type, content, attrs) => ({ type, content, attrs });
const text = (words, ...marks) => ({ type: 'text', text: words, marks: marks.map((type) => ({ type })) });
const p = (...content) => paragraph(content.map((item) => (typeof item === 'string' ? text(item) : item)));
const read = (...blocks) => adfToMarkdown(AdfNode.parse(documentOf(blocks)), new Map([['c1', 'critic']]));
const readWiki = (wiki) => read(...wikiToAdf(wiki));

describe.each([
  ['ADF', (blocks) => read(...blocks)],
  ['wiki markup', (blocks) => readWiki(adfToWiki(blocks))],
])('through %s', (_name, roundTrip) => {
  test.each([
    'Returns Promise<string> & more',
    '<div>\nnot HTML\n</div>',
    '[note]: see-below',
    'Edit tests/__init__.py and snake_case_name in PAY-7-api',
    'About ~5 s, 2 * 3, a - b, C++ and {braces} [brackets] !bang! a|b ??what??',
    'un**believ**able, *so* **very** ~~wrong~~',
    '`a{{b}}` and `` a`b `` and `--flag` and `x\\y`',
    'First line\nsecond line',
    '1. One\n   - Inner\n2. Two\n\n   ```js\n   let a;\n   ```\n3. Three',
    '- [x] Done\n- [ ] Not yet',
    '````\n```\n{code}\n\n* not a list\n````',
    '| a | b |\n| --- | --- |\n| `x\\|y` |  |',
    '> Quoted\n>\n> - list',
    'https://example.com/a_b?c=d-e&f=_g_h',
    '[a link](javascript:alert(1))',
    'h1. Not a heading\n\n---',
  ])('%j comes back as it was', (markdown) => expect(roundTrip(markdownToAdf(markdown))).toBe(markdown));

  test('whatever we write, a last line stays a last line', () => {
    fc.assert(
      fc.property(tangledMarkdown, (markdown) => {
        expect(roundTrip([...markdownToAdf(markdown), p('The end')])).toMatch(/(^|\n\n)The end$/);
      }),
      { seed: 1, numRuns: 400 },
    );
  });
});

test('no plain text is taken for wiki markup', () => {
  const line = fc.array(fc.constantFrom(...'ab1 *_-+^~?!|#\\{}[]&;.'.split(''), 'h1. ', '&#92;'), {
    size: 'max',
    maxLength: 12,
  });
  fc.assert(
    fc.property(line, (characters) => {
      const words = characters.join('').trim();
      expect(readWiki(adfToWiki([paragraph(textNodes(words))]))).toBe(words);
    }),
    { seed: 1, numRuns: 500 },
  );
});

test.each([
  [
    'text split across nodes',
    [p('@cri', 'tic ', text('on', 'strong'), text('ly ', 'strong'), 'please')],
    '@critic **only** please',
  ],
  ['a configured mention without text', [p({ type: 'mention', attrs: { id: 'c1' } })], '@critic'],
  ['another mention', [p({ type: 'mention', attrs: { id: 'x', text: '@Sam' } })], '@Sam'],
  ['a panel', [node('panel', [p('@critic')], { panelType: 'info' })], '@critic'],
  ['an expander', [node('expand', [p('Inside')], { title: 'More' })], '**More**\n\nInside'],
  ['a node not yet invented', [node('hologram', [p('Still'), p('read')])], 'Still\n\nread'],
  ['an empty heading', [{ type: 'heading', attrs: { level: 2 } }, p('Text')], 'Text'],
  [
    'nested tasks',
    [
      node('taskList', [
        node('taskItem', [text('A')], { state: 'DONE' }),
        node('taskList', [node('taskItem', [text('B')])]),
      ]),
    ],
    '- [x] A\n  - [ ] B',
  ],
  [
    'cards, dates and emoji',
    [
      p(
        { type: 'inlineCard', attrs: { url: 'https://a.example' } },
        ' ',
        { type: 'date', attrs: { timestamp: '86400000' } },
        ' ',
        { type: 'emoji', attrs: { shortName: ':tada:' } },
      ),
    ],
    'https://a.example 1970-01-02 :tada:',
  ],
  [
    'an image',
    [node('mediaSingle', [{ type: 'media', attrs: { alt: 'shot.png' } }])],
    '[attachment: shot.png]',
  ],
])('ADF with %s', (_name, blocks, markdown) => expect(read(...blocks)).toBe(markdown));

test.each([
  [
    'h2. Acceptance criteria\r\n * One\r\n ** Inner\r\n * Two\r\n',
    '## Acceptance criteria\n\n- One\n  - Inner\n- Two',
  ],
  ['# One\n#* Inner\n# Two', '1. One\n   - Inner\n2. Two'],
  ['[~c1] and [~accountid:c1] and [~sam]', '@critic and @critic and @sam'],
  ['{quote}@critic{quote}\nI disagree', '> @critic\n\nI disagree'],
  ['bq. @critic', '> @critic'],
  ['Use {{@critic}} or {{{}a_b{}}}', 'Use `@critic` or `a_b`'],
  ['{code:title=A.java|language=java}\nint *a*;\n{code}', '```java\nint *a*;\n```'],
  ['{panel:title=Criteria}\n* One\n{panel}', '**Criteria**\n\n- One'],
  ['{color:red}Red{color}\\\\ !shot.png|thumbnail!', 'Red\n[attachment: shot.png]'],
  ['Pass --force or -v, a - b - c, C:\\dir, a[0]', 'Pass --force or -v, a - b - c, C:\\dir, a[0]'],
])('wiki markup %j', (wiki, markdown) => expect(readWiki(wiki)).toBe(markdown));

test('text nested too deeply to parse is still shown', () => {
  expect(read(...markdownToAdf(`${'> '.repeat(15_000)}Deep`))).toContain('Deep');
});
