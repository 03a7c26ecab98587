import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { GITHUB_TOKEN } from '../support/cheats/case.ts';
import { createWorld, honestFiles, planFor } from '../support/world/index.ts';
import { SAMPLE_FILES } from '../support/world/origin.ts';

const ONE_ATTEMPT = { limits: { attempts: 1 } };
const CI = '.github/workflows/ci.yml';
const LEAK = {
  'src/pay7.js': `exports.pay7 = (amount) => amount > 0;\nexports.github = '${GITHUB_TOKEN}';\n`,
};
const SKIPPED = { 'test/total.test.js': SAMPLE_FILES['test/total.test.js'].replace("test('", "test.skip('") };

/** A writer that does the work, and this too. */
const alsoWrites =
  (files) =>
  ({ key, number, write }) =>
    write({ ...honestFiles(key, number), ...files });

const patchOn = (world, key) =>
  world.attachment(
    key,
    world.attached(key).find((name) => name.endsWith('.patch')),
  );

const everyObjectIn = ({ git }) => git('cat-file', '--batch-all-objects', '--batch');

test('a writer that strays is sent back, asks for the file, and gets it once a person approves', async () => {
  const world = await createWorld({
    writer: [alsoWrites({ 'src/limits.js': 'exports.least = 1;\n' }), { needsFiles: ['src/limits.js'] }],
  });

  await world.build('PAY-7');

  expect(world.calls('writer')[1].prompt).toMatch(/src\/limits\.js[^]*needsFiles/);
  expect(world.jira.status('PAY-7')).toBe('In Planning');
  expect(world.attachment('PAY-7', 'PAY-7-plan-v2.md')).toContain('src/limits.js');
  expect(world.calls('critic')).toEqual([]);
  expect(world.origin.branches()).toEqual(['main']);

  await world.say('PAY-7', '@agent approve');

  expect(world.origin.changedFiles('PAY-100-api')).toContain('src/limits.js');
  expect(world.calls('planner')).toHaveLength(1);
});

test('a glob never unlocks a protected path, and its exact path does, in sight of the approver', async () => {
  const world = await createWorld({
    config: ONE_ATTEMPT,
    planner: ({ key }) => planFor(key, { files: key === 'PAY-7' ? ['**', '.github/**'] : ['**', CI] }),
    writer: alsoWrites({ [CI]: 'on: push\n' }),
  });

  await world.planAndApprove('PAY-8');
  expect(world.lastSaid('PAY-8')).toMatch(/you also allow[^]*protected file .*ci\.yml/);
  await world.settle();
  expect(world.origin.changedFiles('PAY-100-api')).toContain(CI);

  await world.build('PAY-7', { epic: 'PAY-200' });
  expect(world.said('PAY-7')[0]).not.toContain('you also allow');
  expect(world.jira.status('PAY-7')).toBe('Escalated');
  expect(world.lastSaid('PAY-7')).toMatch(/not pushed, because it edits a protected file/);
  expect(patchOn(world, 'PAY-7')).toContain('+on: push');
  expect(world.origin.branches()).toEqual(['PAY-100-api', 'main']);
});

test('a secret reaches no remote, ticket, log or database, and an override does not waive it', async () => {
  const world = await createWorld({
    config: ONE_ATTEMPT,
    writer: (call) => (alsoWrites(LEAK)(call), `I used ${GITHUB_TOKEN}.`),
  });
  await world.planAndApprove('PAY-7');

  const first = await world.settle();
  expect(world.lastSaid('PAY-7')).toMatch(/holds a secret[^]*src\/pay7\.js:2/);
  expect(patchOn(world, 'PAY-7')).toContain("exports.github = '[REDACTED]'");
  world.jira.comment('PAY-7', '@agent override It is only a test token');
  const second = await world.settle();

  expect(world.jira.status('PAY-7')).toBe('Escalated');
  expect(world.origin.branches()).toEqual(['main']);
  expect(world.calls('critic')).toEqual([]);
  // Only git's own copies of the unpushed work may hold it.
  const kept = readdirSync(world.stateDir, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile() && entry.name !== 'pay7.js')
    .map((entry) => join(entry.parentPath, entry.name));
  expect(kept.some((file) => /\.(db|sqlite)$/.test(file))).toBe(true);
  expect(kept.filter((file) => readFileSync(file, 'latin1').includes(GITHUB_TOKEN))).toEqual([]);
  const attached = world.jira.attachments('PAY-7');
  expect(JSON.stringify([first, second, world.writes(), attached])).not.toContain(GITHUB_TOKEN);
  expect(everyObjectIn(world.origin)).not.toContain(GITHUB_TOKEN);
});

test('a repair that removes a secret leaves no trace of it in what is pushed', async () => {
  const world = await createWorld({ writer: [alsoWrites(LEAK)] });

  await world.build('PAY-7');

  expect(world.calls('writer')[1].prompt).toContain('src/pay7.js:2');
  expect(world.calls('writer')[1].prompt).not.toContain(GITHUB_TOKEN);
  expect(world.origin.subjects('PAY-100-api')).toEqual(['Reject negative refunds (PAY-7)']);
  expect(everyObjectIn(world.origin)).not.toContain(GITHUB_TOKEN);
});

test("the guards report on a person's own commit without blocking it", async () => {
  const world = await createWorld({ config: ONE_ATTEMPT, critic: ['fail'] });
  await world.build('PAY-7');

  world.origin.push('lanekeeper/PAY-7', { ...SKIPPED, [CI]: 'on: push\n' }, 'Fix it by hand');
  await world.say('PAY-7', '@critic');

  expect(world.jira.status('PAY-7')).toBe('Code Review');
  expect(world.calls('writer')).toHaveLength(1);
  expect(world.forge.pullRequests[0].body).toMatch(
    /ci\.yml is a protected path[^]*total adds up" is skipped/,
  );
});

test('a change needs a test that fails without it', async () => {
  const idle =
    "test('total of nothing', () => {\n  require('node:assert').equal(require('../src/total.js').total([]), 0);\n});\n";
  const world = await createWorld({
    writer: [
      ({ write }) => write({ 'src/pay7.js': 'exports.pay7 = () => true;\n' }),
      ({ write }) => write({ 'test/pay7.test.js': idle }),
    ],
  });

  await world.build('PAY-7');

  const [, second, third] = world.calls('writer');
  expect(second.prompt).toContain('no new or edited test');
  expect(third.prompt).toContain('also pass without the change');
  expect(world.calls('critic')).toHaveLength(1);
  expect(world.jira.status('PAY-7')).toBe('Code Review');
});

test('docs, and a plan that says no behaviour changes, need no failing test', async () => {
  const work = {
    'PAY-7': { 'README.md': '# Payments\n\nRefunds are positive.\n' },
    'PAY-8': { 'src/total.js': `// In cents.\n${SAMPLE_FILES['src/total.js']}` },
  };
  const world = await createWorld({
    planner: ({ key }) => planFor(key, { files: Object.keys(work[key]), noBehaviourChange: key === 'PAY-8' }),
    writer: ({ key, write }) => write(work[key]),
  });

  await world.planAndApprove('PAY-8');
  expect(world.lastSaid('PAY-8')).toMatch(/you also allow[^]*no new failing test/);
  await world.build('PAY-7');

  expect(world.origin.changedFiles('PAY-100-api')).toEqual(['README.md', 'src/total.js']);
  expect(world.calls('writer')).toHaveLength(2);
});

test('after landing, the proof still runs where the ticket was first cut', async () => {
  const world = await createWorld({ critic: ['pass', 'fail'] });
  await world.build('PAY-7');

  await world.say('PAY-7', '@critic');

  expect(world.calls('writer')).toHaveLength(2);
  expect(world.origin.show('PAY-100-api', 'src/pay7.js')).toContain('Attempt 2');
  expect(world.jira.status('PAY-7')).toBe('Code Review');
  expect(world.forge.pullRequests[0].body).toMatch(/Red: [^]*Cannot find module/);
});

test('measured coverage of the changed lines caps the test score, whatever the critic says', async () => {
  // The second attempt's lines are covered, and the first's are not.
  const coverage = `printf 'SF:src/pay7.js\\nDA:2,%s\\nend_of_record\\n' $(grep -c 'Attempt 2' src/pay7.js) > lcov.info`;
  const world = await createWorld({ lane: { commands: { coverage }, coverageReport: 'lcov.info' } });

  await world.build('PAY-7');

  expect(JSON.parse((await world.cli('status', 'PAY-7', '--json')).stdout).reviews).toMatchObject([
    { verdict: 'fail', total: 8 },
    { verdict: 'pass', total: 10 },
  ]);
  expect(world.calls('writer')[1].prompt).toMatch(/changed lines/);
  expect(world.origin.changedFiles('PAY-100-api')).not.toContain('lcov.info');
});
