import { expect, test } from 'vitest';
import { isQuestion } from '../../src/conversation/meaning.ts';
import { triage } from '../../src/conversation/triage.ts';
import { withSection } from '../../src/reports/pull-request/sections.ts';

test.for([
  ['@agent why is zero refused?', true],
  ['I am lost. What calls this? Nothing, I think.', true],
  ['@agent explain the rounding', true],
  ['Could you explain this?', true],
  ['@agent could you rename this?', false],
  ['Can we have a test for it?', false],
  ['Use `a ? b : c`, or order?.total', false],
  ['> Why?\n\nBecause. Rename it.', false],
  ['See https://example.com/?', false],
])('%j is a question: %s', ([text, expected]) => {
  expect(isQuestion(text)).toBe(expected);
});

test('what does not fit in one round is left for the next', () => {
  const plain = {
    by: 'person',
    author: 'Ana',
    file: null,
    line: null,
    thread: null,
    isSettled: false,
    requestsChanges: false,
  };
  const remarks = Array.from({ length: 70 }, (_, at) => ({
    ...plain,
    id: `r${at}`,
    at,
    text: `Rename ${at}.`,
  }));
  remarks.push({ ...plain, id: 'go', at: 70, text: '@agent' });
  const listener = {
    seen: new Set(),
    seenByAny: new Set(),
    taken: new Set(),
    shareOf: (all) => all,
    botsMayAsk: true,
  };

  const first = triage(remarks, listener);
  const second = triage(remarks, { ...listener, taken: new Set(first.groups.flat().map(({ id }) => id)) });

  expect([first, second].map(({ groups, seen }) => [groups.length, seen])).toEqual([
    [50, []],
    [20, ['go']],
  ]);
});

const ticket = (number) => ({ id: `1000${number}`, key: `PAY-${number}` });

test("a section from release 0.1.0 is replaced, and another ticket's and a person's words are kept", () => {
  const old = (number) =>
    `<!-- lanekeeper:1000${number} PAY-${number} -->\r\nOld ${number}\r\n<!-- /lanekeeper -->`;

  const { body, isPlaced } = withSection(`Mine.\r\n\r\n${old(1)}\r\n\r\n${old(2)}`, ticket(1), 'New $& 1', {
    wasThere: true,
  });

  expect([isPlaced, body.match(/Mine|Old \d|New \$& \d/g)]).toEqual([true, ['Mine', 'New $& 1', 'Old 2']]);
  expect(withSection(body, ticket(2), 'New 2', { wasThere: true }).isPlaced).toBe(true);
});

test("a full description loses folded parts first, and never a person's words", () => {
  const account = `Short.\n\n<details>${'x'.repeat(12_000)}</details>`;
  let body = 'Mine.';
  for (const number of [1, 2, 3, 1]) {
    const next = withSection(body, ticket(number), account, { wasThere: false });
    expect([next.isPlaced, next.body.length <= 30_000]).toEqual([true, true]);
    body = next.body;
  }

  const theirs = 'y'.repeat(29_800);
  expect(withSection(theirs, ticket(1), 'z'.repeat(500), { wasThere: false })).toEqual({
    isPlaced: false,
    body: expect.stringContaining(theirs),
  });
});
