import { expect, test } from 'vitest';
import { createRedactor } from '../../../src/redaction/redactor.ts';
import { shownOutput } from '../../../src/web/page/agents.ts';
import { inline, prose } from '../../../src/web/page/markdown.ts';
import { rowsOf } from '../../../src/web/page/ticket/diff-source.ts';

const drawn = async (html) => String(await html);
const redact = createRedactor([]);
const KEY = [
  '-----BEGIN RSA PRIVATE',
  ' KEY-----\n',
  `${'MIIEpAIBAAKCAQEAx7'.repeat(3)}\n`.repeat(3),
  '-----END RSA PRIVATE',
  ' KEY-----',
].join('');

test.each([
  '<script>alert(1)</script>',
  'a <pre> b <img src=x onerror=alert(1) c',
  '[a](javascript:alert(1)) [b]( JaVaScRiPt:alert(1)) [c](java&#115;cript:alert(1)) <javascript:alert(1)>',
  '[a]\n\n[a]: data:text/html,x',
  '![<img src=x>](https://example.com/pixel.png)',
  '```"><img src=x>\n<img src=x>\n```',
  '[a](//example.com/tickets/A/pull-request)',
])('Markdown stays text: %j', async (markdown) => {
  for (const draw of [prose, inline]) expect(await drawn(draw(markdown))).not.toMatch(/<(script|img|a)\b/);
});

test.each([
  ['quotes', `${'>'.repeat(4000)} deep`],
  ['spaced quotes', `${'> '.repeat(4000)}deep`],
  ['lists', `${'- '.repeat(4000)}deep`],
  ['lists in quotes', `${'> 1. '.repeat(4000)}deep`],
  ['emphasis', `${'*'.repeat(9000)}deep${'*'.repeat(9000)}`],
  ['images', `${'!['.repeat(2000)}deep${'](a)'.repeat(2000)}`],
])('thousands of nested %s are shown', async (_, markdown) => {
  for (const draw of [prose, inline]) expect(await drawn(draw(markdown))).toContain('deep');
});

test('a single line break is kept, and a message marks up only its code and links', async () => {
  expect(await drawn(prose('one\ntwo'))).toContain('one<br>two');
  expect(await drawn(inline('`a` in src/__init__.py and *.js*, at https://example.com/1.'))).toBe(
    '<code>a</code> in src/__init__.py and *.js*, at <a href="https://example.com/1">https://example.com/1</a>.',
  );
});

test("live output gives the gist of a CLI's events, numbered as they were printed, and no part of a line", () => {
  const event = { type: 'assistant', message: { content: [{ name: 'Bash', input: { command: 'ls' } }] } };
  const cut = 'end of a cut line'.repeat(1000);
  const output = `${cut}\n${JSON.stringify(event)}\n{"type":"ping"}\n\u001B[31mplain\u001B[0m\nhalf a tok`;
  expect(shownOutput({ output, isCut: true, droppedLines: 10 }, redact)).toEqual({
    from: 11,
    to: 14,
    lines: [
      { number: 11, text: 'Bash ls' },
      { number: 13, text: 'plain' },
    ],
  });
});

test('a credential that spans lines is hidden, and the lines after it keep their numbers', () => {
  const { lines } = shownOutput({ output: `${KEY}\nafter\n`, isCut: false, droppedLines: 0 }, redact);
  const rows = rowsOf(`@@ -7,1 +9,6 @@\n${KEY.replace(/^/gm, '+')}\n after\n`, redact);

  expect(JSON.stringify([lines, rows])).not.toContain('MIIE');
  expect(lines.at(-1)).toEqual({ number: 5, text: 'after' });
  expect(rows.at(-1)).toEqual({ kind: 'same', before: 7, after: 14, text: 'after' });
});
