import { expect, test } from 'vitest';
import { runsToItsEnd } from '../../../src/gates/commands/whole-command.ts';

const scripts = (all) => JSON.stringify({ scripts: all });

function judge(line, files = {}, env = {}) {
  const read = async (paths) => paths.map((name) => ({ name, text: files[name] }));
  return runsToItsEnd(line, env, { paths: Object.keys(files), read, directory: '.' });
}

test.each([
  ['pytest -q tests'],
  ['uv run pytest'],
  ['.venv/bin/python -m pytest --cov'],
  ['tsc && npx jest --ci'],
  ['cd web && CI=1 npm test', { 'web/package.json': scripts({ test: 'vitest run' }) }],
  [
    'yarn test',
    { 'package.json': scripts({ pretest: 'eslint .', test: 'mocha', 'test:quick': 'mocha --bail' }) },
  ],
  [
    'pnpm -r test',
    { 'a/package.json': scripts({ test: 'jest' }), 'b/package.json': scripts({ test: 'vitest' }) },
  ],
  ['go test ./...'],
  ['cargo test --workspace'],
])('`%s` runs to its end', async (line, files) => {
  expect(await judge(line, files)).toBe(true);
});

test.each([
  ['jest && tsc'],
  ['pytest unit && pytest integration'],
  ['pytest -x'],
  ['pytest -xq'],
  ['pytest --maxfail=3'],
  ['pytest', { 'pyproject.toml': '[tool.pytest.ini_options]\naddopts = "-x"' }],
  ['pytest', {}, { PYTEST_ADDOPTS: '--exitfirst' }],
  ['jest --bail'],
  ['jest', { 'jest.config.js': 'module.exports = { bail: 1 };' }],
  ['mocha -b'],
  ['mocha', { '.mocharc.yml': 'bail: true' }],
  ['go test -failfast ./...'],

  ['make test'],
  ['./scripts/test.sh'],
  ['npm test', { 'package.json': scripts({ test: 'jest && tsc' }) }],
  ['npm test', { 'package.json': scripts({ test: 'jest', posttest: 'eslint .' }) }],
  ['npm test -- --bail', { 'package.json': scripts({ test: 'jest' }) }],
  ['npm test', { 'package.json': scripts({ test: 'npm test' }) }],
  [
    'pnpm -r test',
    { 'a/package.json': scripts({ test: 'jest' }), 'b/package.json': scripts({ test: 'jest && tsc' }) },
  ],
])('a failing test may hide a part of `%s`, with %j', async (line, files, env) => {
  expect(await judge(line, files, env)).toBe(false);
});
