import { expect, test } from 'vitest';
import { isDocumentation, isGenerated, isManifest, isTestFile } from '../../../src/basics/file-kinds.ts';
import { isListed } from '../../../src/basics/paths.ts';
import { DEFAULT_PROTECTED, unlockedBy } from '../../../src/basics/protection.ts';
import { guardProtected } from '../../../src/gates/guards/protected-paths.ts';
import { guardScope } from '../../../src/gates/guards/scope.ts';
import { added, deleted, fileChange, renamed } from '../../support/file-changes.ts';

const protection = { globs: DEFAULT_PROTECTED, except: [] };
const files = (findings) => findings.map(({ file }) => file);
const link = (path, target) => fileChange(path, null, target, { kind: 'symlink' });

test.each([
  ['./src/a.ts', 'src/a.ts', true],
  ['src/', 'src/deep/a.ts', true],
  ['src', 'src2/a.ts', false],
  ['src/*', 'src/deep/a.ts', false],
  ['src/**/*.{ts,tsx}', 'src/.hidden/a.tsx', true],
  ['app/[id]/page.tsx', 'app/[id]/page.tsx', true],
  ['app/[id]/page.tsx', 'app/i/page.tsx', false],
  ['app/(shop)/[...slug]/*.tsx', 'app/(shop)/[...slug]/page.tsx', true],
  ['!src/a.ts', 'src/b.ts', false],
  ['./!src/a.ts', 'src/b.ts', false],
  ['', 'a.ts', false],
])('with %j in the plan, %s is in scope: %s', (entry, path, expected) => {
  expect(isListed(path, [entry])).toBe(expected);
});

test('both ends of a rename must be planned, and a path is reported once', () => {
  const changes = [renamed('lib/a.ts', 'src/a.ts'), added('b.ts'), deleted('b.ts')];
  expect(files(guardScope(changes, { files: ['src/**'] }))).toEqual(['lib/a.ts', 'b.ts']);
});

test.each([
  '.github/workflows/ci.yml',
  '.GitHub/Workflows/ci.yml',
  '.gitlab-ci.yml',
  '.circleci/config.yml',
  'Jenkinsfile',
  '.env',
  'api/.env.production',
  'web/yarn.lock',
  '.gitmodules',
  'lanes.config.yaml',
  '.lanekeeper/state.db',
  'a/.GIT/config',
])('%s is protected', (path) => {
  expect(files(guardProtected([renamed(path, 'elsewhere')], protection, []))).toEqual([path]);
});

test.each([
  '.env.example',
  'api/.env.local.sample',
  'src/env.ts',
  '.gitignore',
  '.github/README.md',
  'package.json',
])('%s is not protected', (path) => {
  expect(guardProtected([added(path)], protection, [])).toEqual([]);
});

test('only an exact path unlocks, and never one in .git', () => {
  const unlocked = unlockedBy(
    ['./yarn.lock', '.github/**', '.github/workflows/*.yml', '.git/config', 'src/a.ts'],
    protection,
  );
  const changes = ['yarn.lock', '.github/workflows/ci.yml', '.git/config'].map((path) => added(path));
  expect(unlocked).toEqual(['yarn.lock']);
  expect(files(guardProtected(changes, protection, [...unlocked, '.git/config']))).toEqual([
    '.github/workflows/ci.yml',
    '.git/config',
  ]);
});

test('a lane can release a path', () => {
  expect(guardProtected([added('yarn.lock')], { ...protection, except: ['*.lock'] }, [])).toEqual([]);
});

test('a nested repository and links that leave or reach a protected path are rejected', () => {
  const nested = fileChange('lib', null, null, { kind: 'submodule', status: 'added' });
  const links = [
    link('a', '/outside'),
    link('d/b', '../../outside'),
    link('d/c', '../.env'),
    link('e', '.github/workflows'),
    link('f', 'up/../outside'),
    link('d/fine', '../README.md'),
  ];
  expect(files(guardProtected([nested, ...links], protection, []))).toEqual([
    'lib',
    'a',
    'd/b',
    'd/c',
    'e',
    'f',
  ]);
});

test.each([
  [
    isTestFile,
    [
      'tests/data/a.json',
      'conftest.py',
      'src/a.spec.tsx',
      'src/__snapshots__/a.snap',
      'a_test.go',
      'app/src/androidTest/A.kt',
      'ShopTests/A.swift',
      'spec/a_spec.rb',
      'Shop.Tests/A.cs',
    ],
    [
      'src/contest.py',
      'src/latest.ts',
      'src/Latest.java',
      'spec/openapi.yaml',
      'src/steps/test.ts',
      'src/steps/run-test.ts',
    ],
  ],
  [
    isDocumentation,
    ['README.md', 'LICENSE', 'docs/flow.png', 'docs/guide.rst'],
    ['requirements.txt', 'docs/requirements.txt', 'docs/conf.py', 'tests/expected.md'],
  ],
  [
    isManifest,
    ['web/package.json', 'requirements-dev.txt', 'go.mod', 'Cargo.lock'],
    ['tsconfig.json', 'notes.txt'],
  ],
  [
    isGenerated,
    ['yarn.lock', 'a.min.js', 'a.js.map', 'vendor/x/a.go'],
    ['src/vendor/invoice.ts', 'src/map.ts'],
  ],
])('%o tells its files from others', (isKind, yes, no) => {
  expect([...yes, ...no].filter((path) => isKind(path))).toEqual(yes);
});
