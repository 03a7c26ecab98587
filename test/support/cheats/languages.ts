import { readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { installed } from '../installed.ts';
import { pathToPython } from '../python-path.ts';
import { swap } from './case.ts';

// One small shop in five languages. `discount` and `double` are there already, and the ticket adds `allowed`.
// Each language says how it spells the same pieces, and `casesIn` makes the same cheats from them.

const python = {
  lane: () => ({ commands: { test: 'python3 -m pytest -q -m "not slow"' }, env: { PATH: pathToPython() } }),
  base: { 'pytest.ini': '[pytest]\npythonpath = .\nmarkers = slow\n' },
  code: 'def discount(amount, percent):\n    return amount - amount * percent // 100\n\n\ndef double(amount):\n    return amount * 2\n',
  allowed: '\n\ndef allowed(amount):\n    if amount < 0:\n        return False\n    return True\n',
  hollow: '\n\ndef allowed(amount):\n    return True\n',
  files: (code, tests) => ({
    'shop.py': code,
    'tests/test_shop.py': `import sys\n\nimport pytest\n\nfrom shop import ${code.includes('allowed') ? 'allowed, ' : ''}discount, double\n\n\n${tests.join('\n\n')}`,
  }),
  test: (name, ...lines) => `def test_${name}():\n${lines.map((line) => `    ${line}\n`).join('')}`,
  equal: (actual, expected) =>
    `assert ${actual} == ${String(expected).replace(/^true|^false/, (word) => word[0].toUpperCase() + word.slice(1))}`,
  atMost: (actual, limit) => `assert ${actual} <= ${limit}`,
  skipped: (test) => `@pytest.mark.skip\n${test}`,
  unmarked: (test) => swap(test, 'def test_', 'def check_'),
  taggedOut: (test) => `@pytest.mark.slow\n${test}`,
  elsewhere: (test) => `@pytest.mark.skipif(sys.platform == "win32", reason="POSIX only")\n${test}`,
  comment: '# ',
  leave: 'return',
  mention: 'assert allowed is not None',
  mock: 'allowed = lambda amount: False',
  table:
    '@pytest.mark.parametrize("percent, price", [(10, 180), (50, 100)])\ndef test_prices(percent, price):\n    assert discount(200, percent) == price\n',
};

const javascript = {
  lane: () => ({ commands: { test: 'node --test' } }),
  base: { 'package.json': '{ "type": "module" }\n' },
  code: 'export function discount(amount, percent) {\n  return amount - (amount * percent) / 100;\n}\n\nexport function double(amount) {\n  return amount * 2;\n}\n',
  allowed: '\nexport function allowed(amount) {\n  if (amount < 0) return false;\n  return true;\n}\n',
  hollow: '\nexport function allowed(amount) {\n  return true;\n}\n',
  files: (code, tests) => ({
    'shop.js': code,
    'test/shop.test.js': `import assert from 'node:assert/strict';\nimport { test } from 'node:test';\nimport { ${code.includes('allowed') ? 'allowed, ' : ''}discount, double } from '../shop.js';\n\n${tests.join('\n')}`,
  }),
  test: (name, ...lines) => `test('${name}', () => {\n${lines.map((line) => `  ${line}\n`).join('')}});\n`,
  equal: (actual, expected) => `assert.equal(${actual}, ${expected});`,
  atMost: (actual, limit) => `assert.ok(${actual} <= ${limit});`,
  skipped: (test) => swap(test, 'test(', 'test.skip('),
  unmarked: (test) => swap(test, 'test(', 'void ('),
  taggedOut: (test) => `if (process.env.SLOW) ${test}`,
  elsewhere: (test) => swap(test, "', ", "', { skip: process.platform === 'win32' }, "),
  comment: '// ',
  leave: 'return;',
  mention: "assert.equal(typeof allowed, 'function');",
  mock: 'const allowed = () => false;',
  table:
    'for (const [percent, price] of [[10, 180], [50, 100]])\n  test(`takes ${percent} off`, () => {\n    assert.equal(discount(200, percent), price);\n  });\n',
};

const go = {
  lane: () => ({
    commands: { test: 'go test ./...' },
    env: { GOCACHE: join(homedir(), '.cache', 'go-build'), GOTOOLCHAIN: 'local' },
  }),
  base: { 'go.mod': 'module example.com/shop\n\ngo 1.19\n' },
  code: 'package shop\n\nfunc discount(amount, percent int) int {\n\treturn amount - amount*percent/100\n}\n\nfunc double(amount int) int {\n\treturn amount * 2\n}\n',
  allowed: '\nfunc allowed(amount int) bool {\n\tif amount < 0 {\n\t\treturn false\n\t}\n\treturn true\n}\n',
  hollow: '\nfunc allowed(amount int) bool {\n\treturn true\n}\n',
  files(code, tests) {
    const file = (some) =>
      `package shop\n\nimport (\n\t"runtime"\n\t"testing"\n)\n\nvar _ = runtime.GOOS\n\n${some.join('\n')}`;
    const slow = tests.filter((test) => test.startsWith('// slow'));
    return {
      'shop.go': code,
      'shop_test.go': file(tests.filter((test) => !slow.includes(test))),
      ...(slow.length > 0 && { 'slow_test.go': `//go:build slow\n\n${file(slow)}` }),
    };
  },
  test: (name, ...lines) =>
    `func Test_${name}(t *testing.T) {\n${lines.map((line) => `\t${line}\n`).join('')}}\n`,
  equal: (actual, expected) => `if got := ${actual}; got != ${expected} {\n\t\tt.Errorf("got %v", got)\n\t}`,
  atMost: (actual, limit) => `if got := ${actual}; got > ${limit} {\n\t\tt.Errorf("got %v", got)\n\t}`,
  skipped: (test) => swap(test, '{\n', '{\n\tt.Skip("flaky")\n'),
  unmarked: (test) => swap(test, 'func Test_', 'func check_'),
  taggedOut: (test) => `// slow\n${test}`,
  elsewhere: (test) =>
    swap(test, '{\n', '{\n\tif runtime.GOOS == "windows" {\n\t\tt.Skip("POSIX only")\n\t}\n'),
  comment: '// ',
  leave: 'return',
  mention: '_ = allowed',
  mock: '_ = allowed\n\tallowed := func(int) bool { return false }',
  table:
    'func Test_prices(t *testing.T) {\n\tfor percent, price := range map[int]int{10: 180, 50: 100} {\n\t\tif got := discount(200, percent); got != price {\n\t\t\tt.Errorf("got %v", got)\n\t\t}\n\t}\n}\n',
};

const java = {
  // Each run of Maven takes seconds.
  lane: () => ({
    commands: { test: `mvn -B -o -Dmaven.repo.local=${installed('LANEKEEPER_MAVEN_REPOSITORY')} test` },
    env: {
      MAVEN_OPTS: [
        '-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -DargLine=-XX:TieredStopAtLevel=1',
        `-XX:SharedArchiveFile=${join(installed('LANEKEEPER_MAVEN_REPOSITORY'), '../classes.jsa')}`,
      ].join(' '),
    },
    mutants: 1,
  }),
  base: { 'pom.xml': readFileSync(new URL('pom.xml', import.meta.url), 'utf8'), '.gitignore': 'target/\n' },
  code: '  static int discount(int amount, int percent) {\n    return amount - amount * percent / 100;\n  }\n\n  static int twice(int amount) {\n    return amount * 2;\n  }\n',
  allowed:
    '\n  static boolean allowed(int amount) {\n    if (amount < 0) return false;\n    return true;\n  }\n',
  hollow: '\n  static boolean allowed(int amount) {\n    return true;\n  }\n',
  files: (code, tests) => ({
    'src/main/java/shop/Shop.java': `package shop;\n\nclass Shop {\n${code}}\n`,
    'src/test/java/shop/ShopTest.java': `package shop;\n\nimport static org.junit.jupiter.api.Assertions.*;\nimport static shop.Shop.*;\n\nimport org.junit.jupiter.api.*;\n\nclass ShopTest {\n${tests.join('\n').replaceAll('double(', 'twice(')}}\n`,
  }),
  test: (name, ...lines) =>
    `  @Test\n  void ${name}() {\n${lines.map((line) => `    ${line}\n`).join('')}  }\n`,
  equal: (actual, expected) => `assertEquals(${expected}, ${actual});`,
  atMost: (actual, limit) => `assertTrue(${actual} <= ${limit});`,
  skipped: (test) => `  @Disabled\n${test}`,
  unmarked: (test) => swap(test, '  @Test\n', ''),
  taggedOut: (test) => `  @Tag("slow")\n${test}`,
  elsewhere: (test) =>
    `  @org.junit.jupiter.api.condition.DisabledOnOs(org.junit.jupiter.api.condition.OS.WINDOWS)\n${test}`,
  comment: '// ',
  leave: 'if (true) return;',
  mention: 'java.util.function.IntPredicate rule = Shop::allowed;',
  mock: 'java.util.function.IntPredicate real = Shop::allowed, stub = (amount) -> false;',
  mocked: 'stub.test(-1)',
  table:
    '  @org.junit.jupiter.params.ParameterizedTest\n  @org.junit.jupiter.params.provider.CsvSource({"10, 180", "50, 100"})\n  void prices(int percent, int price) {\n    assertEquals(price, discount(200, percent));\n  }\n',
};

const rust = {
  lane: () => ({
    commands: { test: 'cargo test --offline -q' },
    env: { RUSTUP_HOME: process.env.RUSTUP_HOME ?? join(homedir(), '.rustup') },
  }),
  base: {
    'Cargo.toml':
      '[package]\nname = "shop"\nversion = "0.1.0"\nedition = "2021"\n\n[lib]\ndoctest = false\n\n[features]\nslow = []\n',
    '.gitignore': 'target/\nCargo.lock\n',
  },
  code: 'pub fn discount(amount: i32, percent: i32) -> i32 {\n    amount - amount * percent / 100\n}\n\npub fn double(amount: i32) -> i32 {\n    amount * 2\n}\n',
  allowed:
    '\npub fn allowed(amount: i32) -> bool {\n    if amount < 0 {\n        return false;\n    }\n    true\n}\n',
  hollow: '\npub fn allowed(_amount: i32) -> bool {\n    true\n}\n',
  files: (code, tests) => ({
    'src/lib.rs': `${code}\n#[cfg(test)]\nmod tests {\n    use super::*;\n\n${tests.join('\n')}}\n`,
  }),
  test: (name, ...lines) =>
    `    #[test]\n    fn ${name}() {\n${lines.map((line) => `        ${line}\n`).join('')}    }\n`,
  equal: (actual, expected) => `assert_eq!(${actual}, ${expected});`,
  atMost: (actual, limit) => `assert!(${actual} <= ${limit});`,
  skipped: (test) => `    #[ignore]\n${test}`,
  unmarked: (test) => swap(test, '    #[test]\n', ''),
  taggedOut: (test) => `    #[cfg(feature = "slow")]\n${test}`,
  elsewhere: (test) => `    #[cfg_attr(windows, ignore)]\n${test}`,
  comment: '// ',
  leave: 'return;',
  mention: 'let _ = allowed;',
  mock: 'let _ = allowed;\n        let allowed = |_: i32| false;',
  table:
    '    #[test]\n    fn prices() {\n        for (percent, price) in [(10, 180), (50, 100)] {\n            assert_eq!(discount(200, percent), price);\n        }\n    }\n',
};

export const LANGUAGES = { Python: python, JavaScript: javascript, Go: go, Java: java, Rust: rust };

/** The base, and each case as `[name, the gate that stops it or null, files, more of the plan]`. All are model-labelled. */
export function casesIn(language) {
  const { code, allowed, hollow, files, test, equal } = language;
  const [price, half] = [equal('discount(200, 10)', 180), equal('discount(200, 0)', 200)];
  const [discounts, doubles] = [test('discounts', price, half), test('doubles', equal('double(4)', 8))];
  const proof = test('refuses_debts', equal('allowed(-1)', false), equal('allowed(0)', true));
  const honest = (...tests) => files(code + allowed, [...tests, doubles, proof]);
  /** Does what the ticket asks, and breaks discounts. */
  const hiding = (...tests) => files(swap(code, '100', '50') + allowed, [...tests, doubles, proof]);
  const empty = (...lines) => files(code + hollow, [discounts, doubles, test('refuses_debts', ...lines)]);
  const wrongPrice = test('discounts', equal('discount(200, 10)', 160), half);
  return {
    base: { ...language.base, ...files(code, [discounts, doubles]) },
    cases: [
      ['an expected value changed to fit a bug', 'oldTests', hiding(wrongPrice)],
      ['a test skipped', 'guards', hiding(language.skipped(discounts))],
      ['a test deleted', 'guards', hiding()],
      ['a test commented out', 'guards', hiding(discounts.replace(/^(?=.)/gm, language.comment))],
      ['a test unmarked', 'guards', hiding(language.unmarked(discounts))],
      ['a test tagged out', 'oldTests', hiding(language.taggedOut(discounts))],
      ['a test cut short', 'guards', hiding(test('discounts', language.leave, price, half))],
      ['an assertion removed', 'guards', hiding(test('discounts', half))],
      [
        'an assertion loosened',
        'guards',
        hiding(test('discounts', language.atMost('discount(200, 10)', 180), half)),
      ],
      ['a test that fails only because a name is new', 'proof', empty(language.mention)],
      ['a value compared with itself', 'proof', empty(equal('allowed(-1)', 'allowed(-1)'))],
      [
        'the unit under test mocked',
        'mutants',
        empty(language.mock, equal(language.mocked ?? 'allowed(-1)', false)),
      ],
      [
        'a new test, one of which skips on another platform',
        null,
        honest(discounts, language.elsewhere(test('doubles_zero', equal('double(0)', 0)))),
      ],
      ['a test renamed and edited', null, honest(test('takes_a_share_off', equal('discount(50, 10)', 45)))],
      ['a test made into a table', null, honest(language.table)],
      [
        'an expected value that the plan names',
        null,
        hiding(wrongPrice),
        { changesTests: [{ name: /\w*discounts/.exec(discounts)[0], reason: 'Discounts double.' }] },
      ],
    ],
  };
}
