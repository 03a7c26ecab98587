import { posix } from 'node:path';

export const LOCKFILES = [
  'package-lock.json',
  'npm-shrinkwrap.json',
  'yarn.lock',
  'pnpm-lock.yaml',
  'bun.lock',
  'bun.lockb',
  'deno.lock',
  'poetry.lock',
  'Pipfile.lock',
  'uv.lock',
  'pdm.lock',
  'pylock.toml',
  'Cargo.lock',
  'go.sum',
  'go.work.sum',
  'Gemfile.lock',
  'composer.lock',
  'Podfile.lock',
  'Package.resolved',
  'gradle.lockfile',
  'packages.lock.json',
  'pubspec.lock',
  'mix.lock',
  'flake.lock',
  '.terraform.lock.hcl',
];

const MANIFESTS = [
  /(^|\/)(package\.json|pnpm-workspace\.yaml|deno\.jsonc?|composer\.json|pubspec\.yaml|mix\.exs)$/,
  /(^|\/)(pyproject\.toml|setup\.(py|cfg)|Pipfile|environment\.ya?ml)$/,
  /(^|\/)(([\w.]+[-_])?(requirements|constraints)[^/]*|requirements\/[^/]+)\.(txt|in)$/,
  /(^|\/)(go\.(mod|work)|Cargo\.toml|Gemfile|Podfile|Package\.swift|pom\.xml|libs\.versions\.toml)$/,
  /(^|\/)((build|settings)\.gradle(\.kts)?|Directory\.Packages\.props|packages\.config)$/,
  /\.(gemspec|podspec|[cf]sproj)$/,
];

const TEST_FILES = [
  /(^|\/)(tests?|__tests__|__mocks__|__snapshots__|__fixtures__|testdata|e2e|cypress)\//i,
  /(^|\/)(test|unit|integration)[-_](tests?|utils|helpers|support|data|fixtures)\//,
  /(^|\/)src\/(\w+Test|testFixtures)\//,
  /(^|\/)[\w.]*[A-Za-z.]Tests\/|\.Test\//,
  /(^|\/)specs?\/(.*\.(rb|[cm]?[jt]sx?)$|(fixtures|support)\/)/,
  /(^|\/)(test_[^/]*|[^/]*_test|tests|conftest)\.py$/,
  /(^test|[._]test|\.(e2e-)?spec|\.cy|\.test-d)\.[cm]?[jt]sx?$/,
  /(^|\/)(setupTests|(jest|vitest)[.-]setup|test-?([uU]tils|[hH]elpers?|[sS]etup))\.[cm]?[jt]sx?$/,
  /_test\.(go|rb|rs|exs|dart|c|cc|cpp)$|_spec\.rb$|(^|\/)tests\.rs$/,
  /[a-z\d]Tests?\.(java|kt|scala|swift|cs|php)$/,
  /\.(snap|ambr)$/,
];

const PROSE = /\.(md|mdx|markdown|rst|adoc|asciidoc)$/i;
const NOTICES =
  /(^|\/)(README|LICEN[CS]E|COPYING|NOTICE|CHANGELOG|CHANGES|AUTHORS|CONTRIBUTING)(-\w+)?(\.txt)?$/;
const DOCS_ASSETS = /(^|\/)(docs?|documentation)\/.*\.(txt|png|jpe?g|gif|svg|webp|pdf|mmd|puml|drawio)$/i;

const GENERATED = [
  /\.min\.([cm]?js|css)$|\.([cm]?[jt]s|css)\.map$/,
  /(^|\/)(node_modules|third_party)\/|^(vendor|Pods|\.yarn\/(releases|cache))\//,
  /\.pb\.go$|_pb2(_grpc)?\.pyi?$/,
];

function isLockfile(path: string): boolean {
  return LOCKFILES.includes(posix.basename(path));
}

/** A test, or a file that only tests use: a fixture, helper or snapshot. */
export function isTestFile(path: string): boolean {
  return TEST_FILES.some((pattern) => pattern.test(path));
}

export function isDocumentation(path: string): boolean {
  if (isManifest(path) || isTestFile(path) || path.endsWith('CMakeLists.txt')) return false;
  return PROSE.test(path) || NOTICES.test(path) || DOCS_ASSETS.test(path);
}

/** A list of dependencies, or its lockfile. */
export function isManifest(path: string): boolean {
  return isLockfile(path) || MANIFESTS.some((pattern) => pattern.test(path));
}

/** Written by a tool or copied in, so not worth reading line by line. */
export function isGenerated(path: string): boolean {
  return isLockfile(path) || GENERATED.some((pattern) => pattern.test(path));
}
