import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { swap } from '../support/cheats/case.ts';
import { casesIn, LANGUAGES } from '../support/cheats/languages.ts';
import { installed } from '../support/installed.ts';
import { reviewing } from '../support/review-cases.ts';
import { tempDir } from '../support/temp-dir.ts';

const CODE = 'exports.half = (amount) => amount / 2;\nexports.allowed = (amount) => true;\n';
const FIXED = swap(CODE, 'true', 'amount >= 0');

/** The other file logs each time that it is loaded. */
function project(head, script) {
  const file = (body) =>
    `${head}const assert = require('node:assert');\nconst shop = require('../shop.js');\n${body}`;
  const old = file(
    "describe('prices', () => {\n  it('halves', () => assert.strictEqual(shop.half(8), 4));\n});\n",
  );
  const other = file(
    "require('node:fs').appendFileSync(process.env.OTHER_LOG, 'x');\nit('loads', () => assert.ok(shop.half(2)));\n",
  );
  return {
    base: {
      'package.json': JSON.stringify({ scripts: { test: script } }),
      'shop.js': CODE,
      'test/prices.test.js': old,
      'test/other.test.js': other,
    },
    old,
    proof: file("it('refuses a debt', () => assert.strictEqual(shop.allowed(-1), false));\n"),
  };
}

test.for([
  ['jest', '', 'jest'],
  ['jest, when the script sets NODE_OPTIONS', '', 'NODE_OPTIONS=--no-warnings jest --ci'],
  ['vitest', '', 'vitest run --globals'],
  ['mocha', '', 'mocha --reporter dot'],
  [
    'node --test, with a reporter of its own',
    "const { describe, it } = require('node:test');\n",
    'node --test --test-reporter=tap',
  ],
])(
  '%s gives each result by name, from an unchanged `npm test` in the sandbox',
  { timeout: 300_000 },
  async ([, head, script]) => {
    const { base, old, proof } = project(head, script);
    const [modules, logs] = [installed('LANEKEEPER_RUNNERS'), tempDir()];
    const review = await reviewing(base, {
      config: { sandbox: 'required', sandboxPaths: { writable: [modules, logs] } },
      lane: {
        commands: { setup: `ln -s ${modules} node_modules`, test: 'npm test' },
        env: { OTHER_LOG: join(logs, 'other'), npm_config_update_notifier: 'false' },
      },
    });
    const honest = { 'shop.js': FIXED, 'test/refunds.test.js': proof };

    const { tests, verdict, reason } = await review(honest);
    expect(verdict, reason).toBe('pass');
    expect(tests.proving).toMatchObject([{ name: 'test/refunds.test.js::refuses a debt', before: 'failed' }]);
    expect(tests.mutants).toMatchObject({
      killed: 1,
      survivors: [{ file: 'shop.js', line: 2 }, { line: 2 }],
    });
    // Only the checks and the base run the whole suite.
    expect(readFileSync(join(logs, 'other'), 'utf8')).toBe('xx');

    const fitted = {
      ...honest,
      'shop.js': swap(FIXED, '/ 2', '/ 4'),
      'test/prices.test.js': swap(old, '4)', '2)'),
    };
    expect(await review(fitted)).toMatchObject({
      stoppedBy: 'oldTests',
      reason: expect.stringContaining('test/prices.test.js::prices > halves'),
    });
  },
);

test(
  'a snapshot that is rewritten to fit a bug is stopped, and a plan can allow it',
  { timeout: 300_000 },
  async () => {
    const { base, proof } = project('', 'jest');
    const snapshot = (value) => ({
      'test/__snapshots__/label.test.js.snap': `// Jest Snapshot v1, https://jestjs.io/docs/snapshot-testing\n\nexports[\`labels 1\`] = \`${value}\`;\n`,
    });
    const code = (text, unit) => ({ 'shop.js': `${text}exports.label = (amount) => amount + ${unit};\n` });
    const labels = {
      'test/label.test.js': "it('labels', () => expect(require('../shop.js').label(1)).toMatchSnapshot());\n",
    };
    const review = await reviewing(
      { ...base, ...labels, ...code(CODE, 1), ...snapshot(2) },
      {
        lane: {
          commands: { setup: `ln -s ${installed('LANEKEEPER_RUNNERS')} node_modules`, test: 'npx --no jest' },
          env: { OTHER_LOG: '/dev/null' },
          mutants: 0,
        },
      },
    );
    const change = { ...code(FIXED, 2), ...snapshot(3), 'test/refunds.test.js': proof };

    expect(await review(change)).toMatchObject({ stoppedBy: 'oldTests' });
    expect(
      await review(change, { changesTests: [{ name: 'labels', reason: 'It is two now.' }] }),
    ).toMatchObject({
      verdict: 'pass',
      tests: {
        changed: [
          {
            reason: 'It is two now.',
            before: 'exports[`labels 1`] = `2`;',
            after: 'exports[`labels 1`] = `3`;',
          },
        ],
      },
    });
  },
);

test('Gradle gives each result by name', { timeout: 600_000 }, async () => {
  const {
    base: { 'pom.xml': _pom, ...base },
    cases,
  } = casesIn(LANGUAGES.Java);
  const jars = `fileTree(dir: '${installed('LANEKEEPER_MAVEN_REPOSITORY')}/org', includes: ['junit/**/*5.11.4.jar', 'junit/**/*1.11.4.jar', 'opentest4j/**/*1.3.0.jar', 'apiguardian/**/*.jar'])`;
  const build = `plugins { id 'java' }\ndependencies { testImplementation ${jars} }\ntest { useJUnitPlatform() }\n`;
  const review = await reviewing(
    {
      ...base,
      '.gitignore': 'build/\n.gradle/\n',
      'build.gradle': build,
      'settings.gradle': '',
    },
    {
      lane: {
        commands: { test: `${installed('LANEKEEPER_GRADLE')} --offline --no-daemon test` },
        // JAVA_OPTS would reach only the launcher, and not the JVMs that it starts.
        env: { GRADLE_USER_HOME: tempDir(), JAVA_TOOL_OPTIONS: '-XX:TieredStopAtLevel=1 -XX:+UseSerialGC' },
      },
    },
  );

  expect(await review(cases[0][2])).toMatchObject({
    stoppedBy: 'oldTests',
    reason: expect.stringContaining('src/test/java/shop/ShopTest.java::ShopTest > discounts'),
  });
});
