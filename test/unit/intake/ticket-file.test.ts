import { expect, test } from 'vitest';
import { UsageError } from '../../../src/basics/errors.ts';
import { parseTicketFile } from '../../../src/tickets/ticket-file.ts';

const DESCRIPTION = 'They cost money.\n\n## Acceptance criteria\n\n- Zero is refused';
const CLEAN = `---\nkey: PAY-1\nlabels: [api, agent]\nepic: PAY-100\n---\n# Reject refunds\n\n${DESCRIPTION}\n`;
const DRAFT = {
  key: 'PAY-1',
  summary: 'Reject refunds',
  description: DESCRIPTION,
  labels: ['api', 'agent'],
  epic: 'PAY-100',
};

test.each([
  ['as documented', CLEAN],
  ['from Windows', `\uFEFF${CLEAN.replaceAll('\n', '\r\n')}`],
  ['after blank lines', `\n\n${CLEAN}`],
  ['in other letter cases', CLEAN.replace('key: PAY-1', 'Key: pay-1').replace('labels', 'LABELS')],
  ['with comma-separated labels', CLEAN.replace('[api, agent]', 'api, agent,')],
  ["with another tool's keys", CLEAN.replace('key:', 'type: story\nkey:')],
  ['with an underlined heading', CLEAN.replace('# Reject refunds', 'Reject refunds\n===')],
  ['with a closed heading', CLEAN.replace('# Reject refunds', '##  Reject refunds ## ')],
])('a ticket %s', (_, text) => {
  expect(parseTicketFile(text, 'ticket.md')).toEqual(DRAFT);
});

test('front matter is optional, and a comment in code is no heading', () => {
  expect(parseTicketFile('```\n# log\n```\n# Port to C#\nSoon.', 'ticket.md')).toEqual({
    key: null,
    summary: 'Port to C#',
    description: '```\n# log\n```\n\nSoon.',
    labels: [],
    epic: null,
  });
});

test.each([
  ['', 'ticket.md has no summary'],
  [DESCRIPTION, 'ticket.md has no summary'],
  ['---\nkey: PAY-1\n# Title', 'never closes its front matter'],
  ['---\nlabels: api\nKey: ../1\n---\n# Title', 'ticket.md:3: Key must look like PAY-1'],
  ['---\nlables: api\n---\n# Title', 'ticket.md:2: lables is not a known key. Did you mean "labels"?'],
  ['---\nlabels: [api\n---\n# Title', 'not valid YAML'],
  ['---\nwords\n---\n# Title', 'must be lines such as'],
])('%j is refused: %s', (text, message) => {
  expect(() => parseTicketFile(text, 'ticket.md')).toThrow(UsageError);
  expect(() => parseTicketFile(text, 'ticket.md')).toThrow(message);
});

test('an oversized ticket is refused with the limit', () => {
  expect(() => parseTicketFile(CLEAN.padEnd(1_000_001, 'x'), 'ticket.md')).toThrow('1,000,000 characters');
});
