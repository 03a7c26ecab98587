import { expect, test } from 'vitest';
import { criteriaOf } from '../../../src/tickets/criteria.ts';

const BOTH = [
  { id: 'AC1', text: 'Refunds are logged' },
  { id: 'AC2', text: 'Zero is refused' },
];
const LIST = '- Refunds are logged\n- Zero is refused';
const under = (body) => criteriaOf(`Intro\n\n- not this\n\n## Acceptance criteria\n${body}`);

test.each([
  '# Acceptance criteria',
  '### ACCEPTANCE CRITERIA: ###',
  '**Acceptance Criteria**',
  '**Acceptance criteria:**',
  '*Acceptance criteria*:',
  'acceptance criteria',
  'Acceptance criteria (AC):',
  'h3. Acceptance Criteria',
  'AC:',
  'Acceptance criteria\n-------',
  '## 3. Acceptance\u00A0criteria',
  '## ✅ **Acceptance criteria**',
])('the label can be %j', (label) => {
  expect(criteriaOf(`Intro\n\n${label}\n${LIST}`)).toEqual(BOTH);
});

test.each([
  '* ',
  '+ ',
  '• ',
  '•',
  '– ',
  '1. ',
  '7) ',
  'a. ',
  '- [ ] ',
  '[x] ',
  'AC1: ',
  '- **AC-9:** ',
  '1. AC2 - ',
  '  - ',
  '-\t',
  '',
])('items can start with %j', (marker) => {
  expect(under(`${marker}Refunds are logged\r\n${marker}Zero is refused`)).toEqual(BOTH);
});

test.each([
  '## Rollout\n- x',
  '### Notes\n- x',
  '**Rollout**\n- x',
  'Rollout:\n- x',
  'Out of scope\n- x',
  'Rollout\n---\n- x',
  '---\n- x',
  'Ask Ann for more.',
  '```\n- x\n```',
])('%j is not among them', (after) => {
  expect(under(`${LIST}\n\n${after}`)).toEqual(BOTH);
});

test.each([
  'All of these must hold:\n- Refunds are logged\n\n- Zero is refused',
  '- Refunds are\n  logged\n- Zero is\nrefused',
  'Refunds are\nlogged\nZero is refused',
  '### Happy path\n- Refunds are logged\n### Errors\n- Zero is refused',
  '**Happy path**\n- Refunds are logged\n\n**Errors**\n- Zero is refused',
  '| # | Criterion |\n|---|---|\n| 1 | Refunds are logged |\n| AC2 | Zero is refused |',
  '||ID||Criterion||\n|1|Refunds are logged|\n|2|Zero is refused|',
  '### AC1: Refunds are logged\n### AC2\nZero is refused',
])('the layout can be %j', (body) => {
  expect(under(body)).toEqual(BOTH);
});

test.each([
  ['- Refuses:\n  - zero\n  - text\n- Logs', ['Refuses: zero; text', 'Logs']],
  ['Given a\nWhen b\nThen c\nAnd d\nGiven e\nThen f', ['Given a When b Then c And d', 'Given e Then f']],
  ['- Given a\n- When b\n- Then c\n- When d, e', ['Given a When b Then c', 'When d, e']],
  ['**Scenario: zero**\n\nGiven a\n\nThen b', ['Scenario: zero Given a Then b']],
  ['| Input | Result |\n|:--|--|\n| 0 | `a\\|b` |', ['Input: 0; Result: `a|b`']],
  ['- -1 is refused\n- 1.5 is `a_b * 2`', ['-1 is refused', '1.5 is `a_b * 2`']],
  [
    '- Logs\n- AC 2 holds these:\n  - a\n- [docs](x) say so',
    ['Logs', 'AC 2 holds these: a', '[docs](x) say so'],
  ],
])('%j gives %j', (body, texts) => {
  expect(under(body).map(({ text }) => text)).toEqual(texts);
});

test('a criterion can follow the label on its line', () => {
  expect(criteriaOf('**Acceptance criteria:** Refunds are logged')).toEqual([BOTH[0]]);
});

test.each([
  '',
  LIST,
  `We have no acceptance criteria yet.\n${LIST}`,
  `\`\`\`\nAcceptance criteria\n${LIST}\n\`\`\``,
  `## Acceptance criteria\n- [ ]\n\n## Rollout\n${LIST}`,
])('%j has none', (description) => {
  expect(criteriaOf(description)).toEqual([]);
});
