import fc from 'fast-check';
import { expect, test } from 'vitest';
import { adfToMarkdown } from '../../../src/adapters/trackers/markup/adf-to-markdown.ts';
import { markdownToAdf } from '../../../src/adapters/trackers/markup/markdown-to-adf.ts';
import { criteriaOf } from '../../../src/tickets/criteria.ts';
import { draftOfFields, ticketFileOf } from '../../../src/tickets/doors/fields.ts';
import { parseTicketFile } from '../../../src/tickets/ticket-file.ts';

const filed = (fields) => parseTicketFile(ticketFileOf({ summary: 'A', description: '', ...fields }), 'it');
const textsIn = (description) => criteriaOf(description).map(({ text }) => text);

test('a summary keeps whatever it ends in', () => {
  const ending = fc.string({ unit: fc.constantFrom(' ', '#', ':', '\\', 'a') });
  fc.assert(
    fc.property(ending, (end) => {
      const summary = `Accept${end}`.replace(/ +/g, ' ').trim();
      expect(filed({ summary }).summary).toBe(summary);
    }),
    { seed: 1, numRuns: 500 },
  );
});

test.each([
  'It fails:\n```js\nrefund(-1)',
  'It fails:\n~~~~\n```',
  '<!-- Say what is wrong',
  '- ```\n  code',
])('a description that leaves a block open does not swallow the criteria: %j', (description) => {
  const ticket = filed({ description, criteria: ['It passes'] });
  expect(ticket.description).toContain(description);
  expect(textsIn(ticket.description)).toEqual(['It passes']);
});

test('criteria keep their first character, in a file and in Jira', () => {
  const criteria = [
    '+ sign is accepted',
    '- sign is rejected',
    '* matches all',
    '> 5 is too many',
    '# starts a comment',
    '3. is a number',
    '-1 is rejected',
  ];
  const { description } = filed({ criteria });
  expect(textsIn(description)).toEqual(criteria);
  expect(textsIn(adfToMarkdown({ type: 'doc', content: markdownToAdf(description) }))).toEqual(criteria);
});

test.each([[['- One', '- Two']], [['* [ ] One', '', '* [x] Two']], [['1. One', '2) Two']]])(
  'criteria that were typed as a list lose its marks: %j',
  (criteria) => {
    expect(draftOfFields({ summary: 'A', description: '', criteria }).criteria).toEqual(['One', 'Two']);
  },
);
