import { expect, test } from 'vitest';
import { listen, localWorld, lookAt, press, shows, textsOf, useChromium, visit } from '../support/browser.ts';
import { FACTORY_ROLES } from '../support/world/factory.ts';
import { planFor, TEN_OUT_OF_TEN } from '../support/world/index.ts';
import { NODE_TEST } from '../support/world/node-test.ts';

const open = useChromium();

const OLD = `exports.currency = 'EUR';\n${'\n// Amounts are in cents.'.repeat(9)}\nexports.refund = (amount) => {\n  return -amount;\n};\n`;
const CHECKS = `  if (amount < 0) throw new RangeError('negative');\n  if (amount > 5000) {\n    return null;\n  }\n`;
const TEST = `const test = require('node:test');
const assert = require('node:assert');
const { refund } = require('../src/refund.js');
test('a negative amount is rejected', () => assert.throws(() => refund(-1), RangeError));
`;

test('findings, surviving mutants and uncovered lines stand at their lines, and the local pull request can be read', async () => {
  const files = {
    'src/refund.js': OLD.replace('  return', `${CHECKS}  return`),
    'test/refund.test.js': TEST,
  };
  const finding = (file, line, text) => ({
    severity: 'suggestion',
    dimension: 'codeQuality',
    file,
    line,
    text,
  });
  const world = await localWorld({
    config: { forge: { kind: 'local' } },
    files: { ...NODE_TEST.files, 'src/refund.js': OLD },
    lane: {
      mutants: 4,
      coverageReport: 'lcov.info',
      commands: {
        ...NODE_TEST.lane.commands,
        coverage: `printf 'SF:src/refund.js\\nDA:13,1\\nDA:14,1\\nDA:15,0\\nDA:16,1\\nend_of_record\\n' > lcov.info`,
      },
    },
    planner: ({ key }) => planFor(key, { files: Object.keys(files) }),
    writer: ({ write }) => write(files),
    critic: () => ({
      ...TEN_OUT_OF_TEN,
      criteria: [
        { id: 'AC1', met: true, evidence: 'src/refund.js:13', tests: ['a negative amount is rejected'] },
      ],
      findings: [
        finding('src/refund.js', 13, 'The message does not name `amount`.'),
        finding('./src/refund.js', 1, 'The limit assumes this currency.'),
        finding('src/total.js', 1, 'Totals may now be given `null`.'),
      ],
    }),
  });
  await world.submit('PAY-7', 'Reject negative refunds');
  await world.settle();
  await world.cli('approve', 'PAY-7');
  const page = await open(await (await listen(world)).link());
  await visit(page, '/tickets/PAY-7');
  await shows(page, '#note', 'Pull request #1 has no checks from CI, and waits for review.');

  const lineAbove = (text) =>
    page
      .locator('.diff tr', { hasText: text })
      .first()
      .evaluate((row) => [...row.previousElementSibling.cells].map((cell) => cell.textContent.trim()));
  expect(await lineAbove('does not name amount')).toEqual(['', '13', expect.stringContaining('amount < 0')]);
  expect(await lineAbove('assumes this currency')).toEqual(['', '1', "exports.currency = 'EUR';"]);
  expect((await lineAbove(/surviving mutant[^]*>=/))[1]).toBe('14');
  expect(await textsOf(page, '.uncovered td')).toEqual(['', '15', '+ return null;no test runs this line']);
  expect(await textsOf(page, '.same:has-text("return -amount") td')).toEqual(['13', '17', 'return -amount;']);
  await shows(page, '#elsewhere', 'src/total.js:1');
  expect(await textsOf(page, '#criteria tr:last-child > *')).toEqual([
    'AC1 A negative amount is rejected',
    'met src/refund.js:13',
    'test/refund.test.js::a negative amount is rejected',
    'failed an assertion',
    'passed',
  ]);
  await shows(page, '#timeline .plain', /test failed, as expected, on \w+ \(without the change\)/);
  expect(await textsOf(page, '#timeline .bad, #output .bad')).toEqual([]);
  await lookAt(page, 'change');
  await page.locator('#reviews').getByRole('link', { name: 'src/refund.js:13' }).click();
  await shows(page, '.finding:target', 'does not name amount');

  await page.locator('#facts').getByRole('link', { name: 'Pull request #1' }).click();
  await shows(page, '#description table', 'failed an assertion');
  await page.locator('summary', { hasText: 'Green: test passed' }).click();
  await shows(page, 'details[open] pre', 'node --test');
  await lookAt(page, 'pull-request');
  const { gitIn, path } = world.origin;
  gitIn(world.dir, 'clone', '--quiet', path, 'mine');
  for (const line of (await page.locator('#merging pre').textContent()).split('\n'))
    gitIn(`${world.dir}/mine`, ...line.split(' ').slice(1));
  await page.getByRole('link', { name: 'The diff' }).click();
  await shows(page, '#note', 'Finished.');
  await shows(page, '#diff .added', 'RangeError');
  await lookAt(page, 'merged');
});

test("the factory's finished work is sent back, and then approved", async () => {
  const world = await localWorld({ ...FACTORY_ROLES, config: { flow: 'factory' } });
  await world.submit('PAY-3', 'Show the currency on receipts');
  const page = await open(await (await listen(world)).link());
  await visit(page, '/tickets/PAY-3');

  await page.locator('#buttons summary', { hasText: 'Send back' }).click();
  await shows(page, '.progress [aria-current]', /Approval\s+waiting/);
  await page.getByLabel('What should change?').fill('Use the ISO code.');
  await press(page, 'Send it back');
  await shows(page, '#criteria', /COR1 Use the ISO code.\s+not confirmed/);
  await shows(page, 'button', 'Approve the release');
  await lookAt(page, 'factory');
  await press(page, 'Approve the release');
  await shows(page, '#facts', 'Pull request #1');
});

test('thousands of nested quotes and a long discussion can be read', async () => {
  const world = await localWorld();
  await world.submit('PAY-7', 'Quote the customer', { description: `${'>'.repeat(4000)} Too deep` });
  await world.cli('pause');
  for (let number = 1; number <= 32; number++) await world.cli('comment', 'PAY-7', `Remark ${number}.`);
  const page = await open(await (await listen(world)).link());

  expect((await visit(page, '/tickets/PAY-7')).status()).toBe(200);
  await page.locator('#description summary').click();
  await shows(page, '#description', 'Too deep');
  await shows(page, '#earlier', 'the last 30 of 32 comments');
  await lookAt(page, 'unread');
  await page.getByRole('link', { name: 'Show them all' }).click();
  await shows(page, '#conversation summary', 'Remark 1.');
});
