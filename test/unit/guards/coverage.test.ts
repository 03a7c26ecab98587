import { expect, test } from 'vitest';
import { changedLineCoverage } from '../../../src/gates/commands/coverage.ts';
import { added, fileChange } from '../../support/file-changes.ts';

const WORKTREE = '/no/such/worktree';
const change = fileChange(
  'api/shop/fee.py',
  'def fee(n):',
  'def fee(n):\n    # free below ten\n    if n < 10:\n        return 0',
);
const lcov = (path, hits = '1,1 3,1 4,0') =>
  `TN:\nSF:${path}\n${hits.replace(/(\S+) ?/g, 'DA:$1\n')}end_of_record\n`;
const cobertura = (roots, path) => `<?xml version="1.0" ?>
<!DOCTYPE coverage SYSTEM "coverage-04.dtd">
<coverage><sources>${roots.map((root) => `<source>${root}</source>`).join('')}</sources><packages><package name="shop"><classes>
<class filename="${path}"><methods/><lines><line number="1" hits="1"/><line number="3" hits="2"/><line number="4" hits="0"/></lines></class>
<class filename="__init__.py"><lines/></class></classes></package></packages></coverage>`;
const measure = (report, ...changes) => changedLineCoverage(report, changes, WORKTREE);

test.each([
  ['LCOV', lcov('./api/shop/fee.py')],
  ['LCOV with absolute paths', lcov(`${WORKTREE}/api/shop/fee.py`)],
  ['LCOV made in a container', lcov('/app/api/shop/fee.py')],
  ['LCOV made in a subfolder on Windows', `\uFEFF${lcov('shop\\fee.py').replaceAll('\n', '\r\n')}`],
  ['LCOV from two runs', lcov('api/shop/fee.py') + lcov('api/shop/fee.py', '3,0')],
  ['Cobertura', cobertura([], 'api/shop/fee.py')],
  ['Cobertura with roots', cobertura([`${WORKTREE}/lib`, `${WORKTREE}/api/shop`], 'fee.py')],
])('%s counts the changed lines that can run', async (_, report) => {
  expect(
    await measure(report, change, added('tests/test_fee.py', 'x = 1'), added('README.md', 'Fees')),
  ).toEqual({ covered: 1, total: 2, uncovered: [{ file: 'api/shop/fee.py', lines: [4] }] });
});

test('a source file that the report omits is uncovered, unless nothing in it could be measured', async () => {
  const changes = [
    added('src/new.ts', '// why\nexport const a = 1;'),
    added('src/types.ts', 'export type A = 1;'),
    added('vite.config.ts', 'export default {};'),
    added('tool.py', 'x = 1'),
  ];
  expect(await measure(lcov('src/old.js'), ...changes)).toEqual({
    covered: 0,
    total: 1,
    uncovered: [{ file: 'src/new.ts', lines: [2] }],
  });
});

test.each([
  ['a.py', 'x = 1\nif x:  # pragma: no cover\n    y()\nz()', '1,1 4,1', [2, 3]],
  ['a.js', 'x();\n/* c8 ignore start */\ny();\n/* c8 ignore stop */\nz();', '1,1 3,1 5,1', [3]],
  ['a.js', 'x();\n/* istanbul ignore next */\nif (x) {\n  y();\n}\nz();', '1,1 6,1', [3, 4]],
])('a new pragma in %s hides nothing', async (file, text, hits, lines) => {
  expect(await measure(lcov(file, hits), added(file, text))).toMatchObject({
    covered: 2,
    uncovered: [{ file, lines }],
  });
});

test('lines of an earlier commit are followed to where they are now', async () => {
  const result = await measure(
    lcov('a.py', '1,1 2,0'),
    added('a.py', 'old()'),
    fileChange('a.py', 'old()', 'new()\nold()'),
  );
  expect(result).toEqual({ covered: 1, total: 2, uncovered: [{ file: 'a.py', lines: [2] }] });
});

test.each([
  [' \n', /empty/],
  ['{"total": 100}', /neither LCOV nor XML/],
  ['SF:a.py\nDA:1,1\n', /cut short/],
  ['SF:a.py\nDA:one\nend_of_record', /DA:one/],
  ['<coverage><packages>', /broken/],
  ['<report name="jacoco"/>', /Cobertura format|no source file/],
])('the report %j is refused', async (report, cause) => {
  await expect(measure(report, change)).rejects.toThrow(cause);
});
