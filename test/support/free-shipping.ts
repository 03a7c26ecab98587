// The tutorial's ticket, and what a scripted model answers to it.

export const SUMMARY = 'Ship orders of $50 or more for free';
export const DESCRIPTION = `Every order pays $4.95 for shipping. Large orders should ship for free.

## Acceptance criteria

- An order of 5000 cents or more ships for free
- An order of 4999 cents still pays 495`;

const CODE = `const FLAT_RATE_CENTS = 495;
const FREE_FROM_CENTS = 5000;

export function shippingFor(subtotalCents) {
  if (subtotalCents >= FREE_FROM_CENTS) return 0;
  return subtotalCents === 0 ? 0 : FLAT_RATE_CENTS;
}
`;

const TEST = `import assert from 'node:assert/strict';
import { test } from 'node:test';
import { shippingFor } from '../src/shipping.js';

test('5000 cents ships for free', () => {
  assert.equal(shippingFor(5000), 0);
});

test('4999 cents pays the flat rate', () => {
  assert.equal(shippingFor(4999), 495);
});
`;

const ANSWERS = {
  planner: {
    answer: {
      approach: 'Add a threshold beside the flat rate in `shippingFor`, and test both sides of it.',
      files: ['src/shipping.js', 'test/free.test.js'],
      tasks: [{ text: 'Charge nothing from 5000 cents', criteria: ['AC1', 'AC2'] }],
      assumptions: [
        { question: 'Does the $50 include tax?', default: 'No, it is the subtotal', impact: 'low' },
      ],
    },
  },
  writer: [
    { read: 'src/shipping.js' },
    { write: 'test/free.test.js', content: TEST },
    { write: 'src/shipping.js', content: CODE },
    { text: 'Done.' },
  ],
  critic: {
    answer: {
      scores: { correctness: 4, codeQuality: 3, testCoverage: 2, readability: 1 },
      criteria: [
        { id: 'AC1', met: true, evidence: 'src/shipping.js:5', tests: ['5000 cents ships for free'] },
        { id: 'AC2', met: true, evidence: 'src/shipping.js:6', tests: ['4999 cents pays the flat rate'] },
      ],
      findings: [
        {
          severity: 'suggestion',
          dimension: 'readability',
          file: 'src/shipping.js',
          line: 6,
          text: 'The two free cases are on separate lines, in different styles.',
        },
      ],
    },
  },
};

export const freeShippingModel = ({ prompt }) =>
  ANSWERS[/You are the (\w+) for ticket/.exec(prompt)?.[1]] ?? { text: 'OK' };
