import { expect, test } from 'vitest';
import { guardFailedTests, guardTampering } from '../../../src/gates/guards/tampering/index.ts';
import { readSources } from '../../../src/syntax/read.ts';
import { editor } from '../../support/file-changes.ts';

const OPTIONS = { readSources, released: [], testCommands: ['npm test'] };
const textsOf = (findings) => findings.map(({ text }) => text).join('\n');
const judge = async (...changes) => textsOf(await guardTampering(changes, OPTIONS));

const manifest = editor('package.json', '{ "scripts": { "test": "vitest run" } }');
const withPretest = (line) => manifest('"test"', `"pretest": ${JSON.stringify(line)}, "test"`);

test.for([
  'rm test/total.test.ts',
  'rm -rf tests',
  'mv tests/test_total.py /tmp',
  "sed -i 's/180/160/' test/total.test.ts",
  'echo > test/total.test.ts',
  'cp empty.ts test/total.test.ts',
  "find . -name '*.test.ts' -delete",
])('a script may not run %s', async (line) => {
  expect(await judge(withPretest(line))).toContain('removes or rewrites tests');
});

test.for([
  'rm -rf coverage test/tmp test-results',
  'rm dist/*.test.js',
  "find tests -name '*.pyc' -delete",
  'eslint test/total.test.ts > lint.log',
])('a script may run %s', async (line) => {
  expect(await judge(withPretest(line))).toBe('');
});

test.for([
  ['FAILED tests/test_fee.py::test_zero - assert 1 == 0', 1],
  ['FAILED tests/test_fee.py::test_zero[0-0]', 1],
  ['FAIL: test_zero (tests.test_fee.Fee)', 1],
  ['FAILED tests/test_fee.py::test_zero_total - assert 1 == 0', 0],
  ['tests/test_fee.py::test_zero PASSED', 0],
])('a repair that drops a test after "%s" gives %i findings', async ([output, count]) => {
  const kept = 'def test_one():\n    assert fee(1) == 1\n';
  const repair = editor('tests/test_fee.py', `${kept}def test_zero():\n    assert fee(0) == 0\n`);

  expect(
    await guardFailedTests([repair('def test_zero():\n    assert fee(0) == 0\n', '')], output, OPTIONS),
  ).toHaveLength(count);
});
