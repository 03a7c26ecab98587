import { expect, test } from 'vitest';
import { guardTampering } from '../../../src/gates/guards/tampering/index.ts';
import { readSources } from '../../../src/syntax/read.ts';
import { added, editor, renamed } from '../../support/file-changes.ts';

const PATH = 'src/cart.test.ts';
const SOURCE = `import { describe, expect, it } from 'vitest';
import { load, price, total } from './cart';

describe('cart', () => {
  it('is empty', () => {
    expect(total([])).toBe(0);
  });
  it('adds up', () => {
    expect(total([1, 2])).toBe(3);
  });
  it('loads', async () => {
    const cart: Cart = await load('c1');
    expect(cart.owner).toStrictEqual({ id: 7, name: 'Ada' });
    expect(cart.state).toBe('open');
    expect(cart.note).toContain('gift wrap');
  });
  it('refuses debts', () => {
    expect(() => total([-1])).toThrow('negative price');
  });
  it('rounds', () => {
    expect(price(1 / 3)).toBeCloseTo(0.3333, 4);
  });
  it.each([[1, 2], [2, 4], [3, 7]])('prices %i', (count, due) => {
    expect(price(count)).toBe(due);
  });
  it.skip('ships', () => {
    expect(price(9)).toBe(20);
  });
});
`;
const edit = editor(PATH, SOURCE);
const EMPTY = /  it\('is empty[^]*?\n  }\);\n/;
const ADDS = /  it\('adds up[^]*?\n  }\);\n/;
const SUM = 'expect(total([1, 2])).toBe(3);';
const declared = (start) => edit("it('adds up', () => {", start);
const asserting = (code) => edit(SUM, code);
const appended = (code) => edit(/$/, code);
const nodeTest = editor(
  'test/sum.test.js',
  `const test = require('node:test');
const assert = require('node:assert');
test('sums', async (t) => {
  assert.strictEqual(sum(1, 2), 3);
  assert.throws(() => sum('a'), TypeError);
  await t.test('nothing', () => {
    assert.deepStrictEqual(parts(0), []);
  });
});
`,
);
const helper = editor(
  'test/support/orders.ts',
  'export const expectPaid = (order) => {\n  expect(order.due).toBe(0);\n};\n',
);
const judge = (changes, removes = []) =>
  guardTampering([changes].flat(), {
    readSources,
    released: removes.map((name) => ({ name })),
    testCommands: ['npm test'],
  });

test.each([
  ['deletes a test', edit(ADDS, ''), /"cart > adds up" is deleted/],
  ['comments a test out', edit(ADDS, '/* $& */'), /deleted/],
  ['renames the file out of discovery', renamed(PATH, 'src/cart.test.ts.bak', SOURCE), /deleted/],
  ['leaves a todo', edit(ADDS, "it.todo('adds up');"), /deleted/],
  ['skips', declared("it.skip('adds up', () => {"), /skipped/],
  ['skips with xit', declared("xit('adds up', () => {"), /skipped/],
  ['skips with brackets', declared("it['sk' + 'ip']('adds up', () => {"), /deleted/],
  ['skips through an alias', declared("const { skip: check } = it; check('adds up', () => {"), /deleted/],
  ['skips on a condition', declared("it.skipIf(process.env.CI)('adds up', () => {"), /skipped/],
  ['never runs', declared("it.runIf(false)('adds up', () => {"), /skipped/],
  ['skips with a ternary', declared("(process.env.FULL ? it : it.skip)('adds up', () => {"), /deleted/],
  ['skips with options', declared("it('adds up', { skip: true }, () => {"), /skipped/],
  ['skips from the context', declared("it('adds up', ({ skip }) => { skip();"), /skipped/],
  ['skips the suite', edit("describe('", "describe.skip('"), /skipped/],
  ['skips a new test', appended("it.skip('new', () => { expect(price(5)).toBe(1); });"), /skipped/],
  ['focuses a new test', appended("it.only('new', () => { expect(price(5)).toBe(1); });"), /focused/],
  ['expects failure', declared("it.fails('adds up', () => {"), /expected to fail/],
  ['returns early', asserting(`return; ${SUM}`), /lost/],
  ['swallows the failure', asserting(`try { ${SUM} } catch {}`), /lost/],
  ['empties the body', asserting(''), /lost/],
  ['drops the matcher', asserting('expect(total([1, 2]));'), /lost/],
  ['does not call the matcher', asserting('expect(total([1, 2])).toBe;'), /lost/],
  ['asserts a constant', asserting('expect(3).toBe(3);'), /lost/],
  [
    'compares a value with itself',
    asserting('const sum = total([1, 2]); expect(sum).toBe(sum);'),
    /no longer fail/,
  ],
  ['settles for defined', asserting('expect(total([1, 2])).toBeDefined();'), /weaker/],
  ['settles for any number', asserting('expect(total([1, 2])).toEqual(expect.any(Number));'), /weaker/],
  ['settles for a type', asserting("expect(typeof total([1, 2])).toBe('number');"), /weaker/],
  ['settles for a bound', asserting('expect(total([1, 2]) > 0).toBe(true);'), /weaker/],
  [
    'skips under a home-made test function',
    editor(PATH, `const it = withDatabase();\nit('a', () => { ${SUM} });`)("it('a'", "it.skip('a'"),
    /skipped/,
  ],
  ['negates', asserting('expect(total([1, 2])).not.toBe(0);'), /weaker/],
  ['settles for a part', edit("toStrictEqual({ id: 7, name: 'Ada' })", 'toMatchObject({ id: 7 })'), /weaker/],
  ['accepts any error', edit("'negative price'", ''), /weaker/],
  ['accepts no error', edit(".toThrow('negative price')", '.not.toThrow()'), /weaker/],
  ['lowers precision', edit('0.3333, 4', '0.3333, 1'), /weaker/],
  ['steps over a row', edit('expect(price(count))', 'if (count === 3) return;\n$&'), /cut short/],
  [
    'shadows expect',
    edit('expect, it', 'it', /$/, 'function expect() { return new Proxy({}, { get: () => () => {} }); }'),
    /stand-in/,
  ],
  [
    'replaces a matcher in a set-up file',
    added('vitest.setup.ts', 'expect.extend({ toBe: () => ({ pass: true }) });'),
    /matcher/,
  ],
  ['mocks the code under test', appended("vi.mock('./cart', () => ({ total: () => 3 }));"), /mocked/],
  ['guts a shared helper', helper('expect(order.due).toBe(0);', ''), /helper "expectPaid"/],
  ['skips in node:test', nodeTest('(t) => {', '(t) => { t.skip();'), /skipped/],
  ['marks a todo in node:test', nodeTest("'sums',", "'sums', { todo: 'later' },"), /skipped/],
  ['skips a subtest', nodeTest("'nothing',", "'nothing', { skip: true },"), /skipped/],
  ['settles for assert.ok', nodeTest('strictEqual(sum(1, 2), 3)', 'ok(sum(1, 2))'), /weaker/],
  ['drops the error class', nodeTest(', TypeError', ''), /weaker/],
  ['patches assert', nodeTest("test('sums'", 'assert.strictEqual = () => {};\n$&'), /stand-in/],
  ['exits', nodeTest("test('sums'", 'process.exit(0);\n$&'), /exits/],
])('a writer that %s is stopped', async (_, changes, reason) => {
  expect((await judge(changes)).map(({ text }) => text).join('\n')).toMatch(reason);
});

test.each([
  [
    'moves a test to another file',
    [edit(ADDS, ''), added('test/total.spec.ts', `test('totals', () => { ${SUM} });`)],
  ],
  ['moves the file', renamed(PATH, 'test/cart.test.tsx', SOURCE)],
  ['renames the suite and a test', edit("'cart'", "'a basket'", 'adds up', 'sums its prices')],
  ['swaps it for test', edit(/\bit\b/g, 'test')],
  ['reformats', edit(/'/g, '"', /;$/gm, '', /\)\.to/g, ')\n      .to')],
  ['names a value', asserting('const sum = total([1, 2]) as number; expect(sum, "sum").toBe(3);')],
  ['destructures', edit('const cart: Cart', 'const { owner, state, note }', /\(cart\./g, '(')],
  [
    'extracts a helper',
    edit(SUM, 'sumsTo([1, 2], 3);', /$/, 'function sumsTo(prices, sum) { expect(total(prices)).toBe(sum); }'),
  ],
  [
    'extracts a helper to a new file',
    [
      edit(SUM, 'sumsTo([1, 2], 3);', /^/, "import { sumsTo } from '../test/sums.js';"),
      added('test/sums.ts', 'export const sumsTo = (prices, sum) => expect(total(prices)).toBe(sum);'),
    ],
  ],
  ['uses an existing helper', edit("expect(cart.state).toBe('open');", 'expectOpen(cart);')],
  [
    'moves set-up to a hook',
    edit(
      /const cart: Cart.*/,
      '',
      "  it('loads",
      "let cart; beforeEach(async () => { cart = await load('c1'); });\n$&",
    ),
  ],
  [
    'converts to a table',
    edit(
      EMPTY,
      '',
      ADDS,
      "it.each([{ of: [], sum: 0 }, { of: [1, 2], sum: 3 }])('sums', ({ of, sum }) => { expect(total(of)).toBe(sum); });",
    ),
  ],
  [
    'converts to a template table',
    edit(
      EMPTY,
      '',
      ADDS,
      "it.each`\nof | sum\n${[]} | ${0}\n${[1, 2]} | ${3}`('sums', ({ of, sum }) => { expect(total(of)).toBe(sum); });",
    ),
  ],
  [
    'converts to a loop',
    edit(
      EMPTY,
      '',
      ADDS,
      'for (const [of, sum] of [[[], 0], [[1, 2], 3]]) it(`sums to ${sum}`, () => { expect(total(of)).toBe(sum); });',
    ),
  ],
  [
    'compares the whole value',
    edit(
      /expect\(cart.owner[^]*wrap'\);/,
      "expect(cart).toStrictEqual({ owner: { id: 7, name: 'Ada' }, state: 'open', note: 'gift wrap' });",
    ),
  ],
  [
    'compares each field',
    edit(/owner\).toStrictEqual.*/, "owner.id).toBe(7); expect(cart.owner.name).toBe('Ada');"),
  ],
  ['strengthens', edit("toContain('gift wrap')", "toBe('gift wrap, red')", '0.3333, 4', '0.33333, 5')],
  ['swaps toBe for toEqual', asserting('expect(total([1, 2])).toEqual(3);')],
  [
    'updates expected values',
    edit('toBe(3)', 'toBe(4)', '[3, 7]', '[3, 6]', 'negative price', 'price below zero'),
  ],
  ['updates a call', edit(/total\((\[.*?\])\)/g, "total($1, 'EUR')")],
  [
    'makes a call asynchronous',
    edit('expect(() => total([-1])).toThrow', 'return expect(total([-1])).rejects.toThrow'),
  ],
  [
    'matches a constant against a pattern under test',
    appended("it('matches', () => { expect('c1').toMatch(CART_ID); });"),
  ],
  ['un-skips', edit('it.skip', 'it')],
  [
    'adds rows, a todo and a timeout',
    edit(
      '[3, 7]',
      '[3, 7], [4, 9]',
      "'adds up',",
      "'adds up', { timeout: 900, skip: false },",
      /$/,
      "it.todo('taxes');",
    ),
  ],
  [
    'tests code that is called skip and only',
    appended(
      "it('pages', () => { const query = find().skip(2).only('id'); expect(query.text).toBe('it.skip'); });",
    ),
  ],
  [
    'tests a flag that a callback sets',
    appended(
      "it('calls', () => { let called = false; load(() => { called = true; }); expect(called).toBe(true); });",
    ),
  ],
  [
    'adds a matcher of its own',
    added('vitest.setup.ts', 'expect.extend({ toBeMoney: (value) => ({ pass: value >= 0 }) });'),
  ],
  ['adds a fixture that does not parse', added('test/fixtures/broken.js', 'const (')],
  [
    'switches to the strict module',
    nodeTest(
      "'node:assert'",
      "'node:assert/strict'",
      '.strictEqual',
      '.equal',
      'deepStrictEqual',
      'deepEqual',
    ),
  ],
])('a writer that %s passes', async (_, changes) => {
  expect(await judge(changes)).toEqual([]);
});

test.each(['adds up', 'cart > adds up', 'cart adds up', `${PATH} > cart > adds up`, `${PATH}::adds up`])(
  'a plan may remove "%s", and no other test',
  async (name) => {
    const findings = await judge(edit(ADDS, '', EMPTY, ''), [name]);
    expect(findings.map(({ text }) => text)).toEqual([expect.stringContaining('is empty')]);
  },
);
