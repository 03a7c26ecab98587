import fc from 'fast-check';
import { expect, test } from 'vitest';
import { redactAll, redactOwn } from '../../src/redaction/redact-all.ts';
import { redactAnswer, redactDiff, redactMessage, redactOutput } from '../../src/redaction/redact-outside.ts';
import { createRedactor } from '../../src/redaction/redactor.ts';
import { HARMLESS, PRIVATE_KEY, SECRETS } from './guards/sample-secrets.ts';

const KNOWN = 'the "daemon" token/1';
const redact = createRedactor([KNOWN, '', 'a']);

test.each(SECRETS)(
  'a credential (%s) is removed from text, a diff and serialised JSON',
  (_, line, secret) => {
    for (const text of [line, line.replace(/^/gm, '+'), JSON.stringify({ log: `before\n${line}` })]) {
      expect(redact(text)).not.toContain(secret);
      expect(redactOwn(text, redact)).not.toContain(secret);
    }
  },
);

test.each(HARMLESS)('%s comes through unchanged', (line) => {
  expect(redact(line)).toBe(line);
});

test('no line of a private key is left, and the text around it is', () => {
  expect(redact(`before\n${PRIVATE_KEY}after`)).toBe(
    `before\n${'[REDACTED]\n'.repeat(4)}-----END PRIVATE KEY-----\nafter`,
  );
});

test('a known value is removed in the spellings that logs and requests use', () => {
  const spellings = [KNOWN, JSON.stringify(KNOWN), encodeURIComponent(KNOWN), btoa(KNOWN)];
  expect(spellings.map((text) => redact(text))).toEqual([
    '[REDACTED]',
    '"[REDACTED]"',
    '[REDACTED]',
    '[REDACTED]=',
  ]);
});

test('any mix of text keeps its lines, stays valid JSON and needs redacting only once', () => {
  const bare = SECRETS.map(([, line]) => line.replace(/^value = "(.*)"$/, '$1'));
  const pieces = fc.constantFrom(
    ...bare,
    ...HARMLESS,
    KNOWN,
    '\n',
    '\r\n',
    '\\',
    '"',
    ' ',
    '\u001b[31m',
    'token=',
    '\t',
  );
  const property = fc.property(fc.array(pieces, { maxLength: 6 }), (parts) => {
    const text = parts.join('');
    const redacted = redact(text);
    expect(redact(redacted)).toBe(redacted);
    expect(redacted.split('\n')).toHaveLength(text.split('\n').length);
    expect(Object.keys(JSON.parse(redact(JSON.stringify({ text, token: text, next: 1 }))))).toEqual([
      'text',
      'token',
      'next',
    ]);
  });
  fc.assert(property, { seed: 7, numRuns: 300 });
});

test.each(['lanekeeper', 'noBehaviourChange', 'CHECKOUT-7', 'oauth2-client', '3f9a1c07b2d4'])(
  'the password %s stays in our own text, except where it stands as a password or is encoded',
  (word) => {
    const own = (text) => redactOwn(text, createRedactor([word]));
    expect(own(`On ${word}/PAY-7, ${word}.`)).toBe(`On ${word}/PAY-7, ${word}.`);
    for (const text of [`smtp://${word}:${word}@mail`, `PGPASSWORD=${word} psql`, btoa(word)])
      expect(own(text)).toContain('[REDACTED]');
  },
);

test.each(['hunter2hunter2', 'Tr0ub4dor&3', 'xKqZpLmWvT', 'correct-horse-battery-staple', 'ab12'.repeat(10)])(
  'the password %s goes from any field, whoever wrote it',
  (secret) => {
    expect(redactAll({ added: [{ later: `a ${secret}` }] }, createRedactor([secret]))).toEqual({
      added: [{ later: 'a [REDACTED]' }],
    });
  },
);

test("an agent's answer keeps its keys, fixed words, ids and paths, and any other field is free text", () => {
  const words = createRedactor(['criteria', 'blocking', 'payments']);
  const answer = (word) => ({
    criteria: [`No ${word}`],
    tasks: [{ criteria: ['payments-1'] }],
    files: ['a.js', 'src/payments.js'],
    findings: [{ severity: 'blocking', text: `"file": "${word}"` }],
    other: word,
  });
  expect(redactAnswer(`payments\n${JSON.stringify(answer('payments'), null, 2)}`, words)).toBe(
    `[REDACTED]\n${JSON.stringify(answer('[REDACTED]'), null, 2)}`,
  );
});

test('messages, output and diffs keep our names and the paths of files', () => {
  const words = createRedactor(['lanekeeper', 'payments', 'CHECKOUT', 'WINTER-2024']);
  expect(redactMessage('lanekeeper/CHECKOUT-7 CHECKOUT-1-payments: lanekeeper WINTER-2024', words, [])).toBe(
    'lanekeeper/CHECKOUT-7 CHECKOUT-1-payments: [REDACTED] [REDACTED]',
  );
  expect(redactOutput("No module named 'shop.payments', payments", words, [], ['shop/payments.py'])).toBe(
    "No module named 'shop.payments', [REDACTED]",
  );
  const diff = (word) => `--- a/payments.js\n+++ b/payments.js\n+load('./payments.js', '${word}')\n`;
  expect(redactDiff(diff('payments'), words)).toBe(diff('[REDACTED]'));
});
