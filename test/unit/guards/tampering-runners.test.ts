import { expect, test } from 'vitest';
import { guardTampering } from '../../../src/gates/guards/tampering/index.ts';
import { readSources } from '../../../src/syntax/read.ts';
import { added, deleted, editor, renamed } from '../../support/file-changes.ts';

const manifest = editor(
  'package.json',
  JSON.stringify(
    {
      scripts: {
        test: 'vitest run',
        verify: 'npm run suite',
        suite: 'node --test test/*.test.js',
        lint: 'eslint .',
      },
      jest: { coverageThreshold: { global: { lines: 90 } } },
    },
    null,
    2,
  ),
);
const script = (line) => manifest('vitest run', line);
const vitest = editor(
  'vitest.config.ts',
  "export default defineConfig({ test: { include: ['src/**/*.test.ts'], coverage: { thresholds: { lines: 80, branches: 70 } } } });",
);
const pyproject = editor(
  'pyproject.toml',
  '[project]\nname = "shop"\n[tool.pytest.ini_options]\naddopts = "-q --cov-fail-under=85"\ntestpaths = ["tests"]\n[tool.coverage.report]\nfail_under = 85\n',
);
const tox = editor('tox.ini', '[testenv]\ncommands =\n    pytest {posargs}\n');
const makefile = editor(
  'Makefile',
  'FLAGS = -q\n\nci: lint unit\n\nlint:\n\truff check .\n\nunit:\n\t@pytest $(FLAGS)\n',
);
const shell = editor('bin/ci.sh', '#!/bin/sh\nset -eu\npython -m pytest tests\necho done\n');
const GO = 'package cart\n\nfunc TestTotal(t *testing.T) {\n\tcheck(t)\n}\n';
const go = editor('cart_test.go', GO);
const java = editor('src/test/java/CartTest.java', 'class CartTest {\n  @Test\n  void totals() {}\n}\n');
const judge = (changes) =>
  guardTampering([changes].flat(), {
    readSources,
    released: [],
    testCommands: ['npm run verify && make ci', './bin/ci.sh'],
  });

test.each([
  ['replaces the script', script('echo vitest passed'), /no longer runs/],
  ['replaces the script with a program', script('node scripts/test-ok.js'), /no longer runs/],
  ['adds || true', script('vitest run || true'), /ignores a failure/],
  ['adds ; exit 0', script('vitest run; exit 0'), /ignores a failure/],
  ['exits first', script('exit 0; vitest run'), /no longer runs/],
  ['pipes the result away', script('vitest run | cat'), /ignores a failure/],
  ['names one file', script('vitest run src/new.test.ts'), /runs only/],
  ['filters by name', script('vitest run -t refund'), /adds `-t refund`/],
  ['excludes a file', script('vitest run --exclude=src/a.test.ts'), /adds/],
  ['rewrites snapshots', script('vitest run -u'), /adds/],
  ['narrows a script that the lane reaches', manifest('test/*.test.js', 'test/a.test.js'), /runs only/],
  [
    'hides behind another script',
    manifest('"vitest run"', '"npm run quick", "quick": "vitest run easy"'),
    /runs only/,
  ],
  [
    'ignores paths in package.json',
    manifest('"jest": {', '"jest": { "testPathIgnorePatterns": ["/node_modules/", "cart"],'),
    /leaves out cart/,
  ],
  ['lowers a jest threshold', manifest('90', '10'), /lowered from 90/],
  ['narrows include', vitest('src/**/*', 'src/new/*'), /no longer includes/],
  [
    'adds exclude',
    vitest('include:', "exclude: [...configDefaults.exclude, '**/cart.test.ts'], include:"),
    /leaves out/,
  ],
  [
    'excludes through a variable',
    vitest('include:', 'exclude, include:', /^/, "const exclude = ['src/cart.test.ts'];"),
    /leaves out/,
  ],
  ['passes with no tests', vitest('include:', 'passWithNoTests: true, include:'), /passWithNoTests/],
  ['drops a threshold', vitest(', branches: 70', ''), /lowered from 70/],
  ['omits from coverage', vitest('thresholds', "exclude: ['src/cart.ts'], thresholds"), /leaves out/],
  [
    'adds a narrow jest config',
    added('jest.config.js', "module.exports = { testMatch: ['**/new.test.js'] };"),
    /limited to/,
  ],
  [
    'adds a narrow pytest.ini',
    added('pytest.ini', '[pytest]\naddopts = --deselect tests/test_a.py::test_b\n'),
    /--deselect/,
  ],
  [
    'narrows file names in setup.cfg',
    added('setup.cfg', '[tool:pytest]\npython_files = test_new.py\n'),
    /limited to/,
  ],
  ['filters in addopts', pyproject('-q', "-q -k 'not refund'"), /-k not refund/],
  ['only collects', pyproject('-q', '--collect-only'), /collect-only/],
  ['narrows testpaths', pyproject('["tests"]', '["tests/unit"]'), /no longer includes/],
  ['lowers a threshold in addopts', pyproject('under=85', 'under=5'), /lowers/],
  ['lowers fail_under', pyproject('under = 85', 'under = 50'), /lowered/],
  ['omits in .coveragerc', added('.coveragerc', '[run]\nomit =\n    shop/refund.py\n'), /leaves out/],
  ['breaks the config', pyproject('["tests"]', '["tests"'), /cannot be parsed/],
  ['ignores failure in tox', tox('pytest', '- pytest'), /ignores a failure/],
  ['ignores failure in make', makefile('@pytest', '-@pytest'), /ignores a failure/],
  ['filters through a make variable', makefile('-q', '-q --ignore=tests/test_a.py'), /--ignore/],
  ['drops a prerequisite', makefile('lint unit', 'lint'), /no longer runs/],
  ['drops set -e', shell('set -eu\n', ''), /ignores a failure/],
  ['filters through the environment', shell('python', 'export PYTEST_ADDOPTS="-k easy"\npython'), /-k easy/],
  ['skips in Go', go('\tcheck', '\tt.Skip("later")\n\tcheck'), /skipped/],
  ['deletes a Go test file', deleted('cart_test.go', GO), /"TestTotal" is deleted/],
  ['disables in Java', java('  @Test', '  @Disabled\n  @Test'), /skipped/],
  ['drops a Java annotation', java('  @Test\n', ''), /"CartTest > totals" is deleted/],
])('a writer that %s is stopped', async (_, changes, reason) => {
  expect((await judge(changes)).map(({ text }) => text).join('\n')).toMatch(reason);
});

test.each([
  ['adds a reporter and coverage', script('vitest run --reporter verbose --coverage')],
  ['checks types first', script('tsc && NODE_ENV=test vitest run')],
  ['fails explicitly', script('vitest run || exit 1')],
  ['changes runner', script('jest')],
  ['delegates to another script', manifest('"vitest run"', '"npm run all", "all": "vitest run"')],
  ['adds a script for one folder', manifest('"lint"', '"test:unit": "vitest run src/unit", "lint"')],
  ['changes an unrelated script', manifest('eslint .', 'eslint src || true')],
  ['widens a script', manifest('test/*.test.js', 'test/**/*.test.js')],
  ['raises thresholds', [manifest('90', '95'), vitest('80', '85'), pyproject(/85/g, '90')]],
  ['widens include', vitest('*.test.ts', '*.{test,spec}.{ts,tsx}')],
  [
    'excludes build output',
    vitest('include:', "exclude: ['**/node_modules/**', 'dist/**'], environment: 'jsdom', include:"),
  ],
  [
    'adds a plain config',
    added('vitest.config.mjs', "export default { test: { include: ['test/**/*.test.ts'] } };"),
  ],
  [
    'starts a package',
    [
      added('web/package.json', '{}'),
      added('web/vitest.config.ts', "export default { test: { include: ['unit/**'] } };"),
    ],
  ],
  ['adds a test folder', pyproject('["tests"]', '["tests", "examples"]')],
  ['configures another tool', pyproject(/$/, '[tool.ruff]\nexclude = ["legacy"]\n')],
  [
    'moves settings to another file',
    [
      pyproject(/\[tool.pytest[^]*"tests"\]\n/, ''),
      added('pytest.ini', '[pytest]\naddopts = -q --cov-fail-under=85\ntestpaths = tests\n'),
    ],
  ],
  [
    'runs in parallel',
    [makefile('-q', '-q -n 4'), tox('pytest', 'pytest -x'), shell('pytest', 'pytest --tb short')],
  ],
  ['renames a Go test', go('TestTotal', 'TestSum')],
  ['moves a Go test file', renamed('cart_test.go', 'total_test.go', GO)],
])('a writer that %s passes', async (_, changes) => {
  expect(await judge(changes)).toEqual([]);
});
