import { expect, test } from 'vitest';
import { enforcerFaults } from '../../../src/knowledge/enforcers.ts';

const TREE = {
  'package.json': '{ "scripts": { "lint": "eslint .", "check:types": "tsc" } }',
  '.eslintrc.yml': 'rules:\n  import/order: error\n  no-console: error\n',
  '.github/workflows/ci.yml': 'jobs:\n  licences:\n',
  'go.mod': 'module pay\n',
  'src/money.js': '// Checked by magic.\n',
  'tests/test_money.py': 'def test_cents():\n    pass\n',
  'test/money.test.js': "it('keeps whole cents', () => {});\n",
};
const files = {
  paths: Object.keys(TREE),
  read: async (paths) => paths.map((name) => ({ name, text: TREE[name] })),
};
const faultsOf = (enforcedBy) => enforcerFaults(files, [{ path: 'n.md', node: { id: 'STD-1', enforcedBy } }]);

test.each([
  'Review',
  'code review, by the payments team',
  'ESLint',
  'the import/order rule',
  'eslint (no-console)',
  'npm run check:types',
  'the licences job in CI',
  'CI',
  'the linter',
  'go vet',
  'tests/test_money.py',
  './tests/test_money.py::test_cents',
  '`test_money.py#test_cents`.',
  'test/*.test.js',
  'tests/',
  'test_cents',
  'keeps whole cents',
  'the test "keeps whole cents"',
])('%s exists', async (enforcedBy) => {
  expect(await faultsOf(enforcedBy)).toEqual([]);
});

test.each([
  ['tests/test_gone.py', 'tests/test_gone.py'],
  ['eslint, review and scripts/check.sh', 'scripts/check.sh'],
  ['tests/test_money.py#test_euros', 'tests/test_money.py#test_euros'],
  ['src/checks', 'src/checks'],
  ...[
    'ruff',
    'magic',
    'nothing',
    'clippy',
    'test_euros',
    'no-such-linter',
    'npm run audit',
    'the style linter',
    'console',
    'a test that does not exist',
  ].map((text) => [text, text]),
])('%s does not', async (enforcedBy, missing) => {
  expect(await faultsOf(enforcedBy)).toMatchObject([{ text: expect.stringContaining(`"${missing}"`) }]);
});
