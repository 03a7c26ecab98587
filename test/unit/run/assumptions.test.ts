import { expect, test } from 'vitest';
import { withAssumptions } from '../../../src/run/planning/assumptions.ts';

const made = ([question, answer = 'Yes'], more = {}) => ({
  question,
  default: answer,
  impact: 'low',
  ...more,
});

test.each([
  [['Is zero allowed?'], ['is ZERO allowed', 'No']],
  [['Is zero allowed?'], ['Should a zero amount be allowed?', 'Yes, it is']],
  [
    ['What happens on invalid input?', 'It throws'],
    ['How are invalid inputs handled?', 'A TypeError'],
  ],
  [['Should bad input throw?'], ['Does bad input throw an error?']],
])('%j and %j are one assumption', (first, again) => {
  expect(withAssumptions([made(first)], [made(again)])).toEqual([made(first)]);
});

test.each([
  [['Is zero allowed?'], ['Is null allowed?']],
  [['Is 1 allowed?'], ['Is -1 allowed?']],
  [
    ['Is the header trimmed?', 'Yes'],
    ['Is the header name trimmed?', 'No'],
  ],
  [
    ['What if the cookie header of a request is missing?'],
    ['What if the cookie header of a request is malformed?'],
  ],
  [['Is it logged?'], ['Is it logged with the card number and the address?']],
  [['?'], ['!']],
])('%j and %j are two', (first, other) => {
  expect(withAssumptions([made(first)], [made(other)])).toHaveLength(2);
});

test('an id refers only to one that was made before, and can raise its impact', () => {
  const added = [
    made(['May it be nought?', 'No'], { id: 'a1', impact: 'high' }),
    made(['Is it logged?'], { id: 'A2' }),
    made(['Is it cached?'], { id: 'A2' }),
  ];
  expect(withAssumptions([made(['Is zero allowed?'])], added)).toEqual([
    made(['Is zero allowed?'], { impact: 'high' }),
    made(['Is it logged?']),
    made(['Is it cached?']),
  ]);
});
