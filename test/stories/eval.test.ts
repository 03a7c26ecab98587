import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { createWorld, exits, honestFiles, rejecting, TEN_OUT_OF_TEN } from '../support/world/index.ts';

const DEFECT = 'ts-regional-tax';
const PAIR = `{${DEFECT},py-tip-split}`;
const { file, line } = parse(readFileSync(`examples/eval-cases/${DEFECT}.yaml`, 'utf8')).defect;

const answering =
  (...findings) =>
  ({ prompt }) => ({
    ...TEN_OUT_OF_TEN,
    criteria: [...new Set(prompt.match(/\bAC\d+\b/g))].map((id) => ({ id, met: true, evidence: 'Read.' })),
    findings: findings.map((place) => ({ severity: 'blocking', text: 'This is wrong.', ...place })),
  });

async function measure(world, ...args) {
  const { code, stdout, stderr } = await world.cli('eval', '--json', ...args);
  expect(stdout, stderr).not.toBe('');
  return { code, stderr, ...JSON.parse(stdout) };
}

test('a critic that passes everything catches no defect', async () => {
  const world = await createWorld({ critic: answering() });

  const report = await measure(world, '--critic-only', '--only', PAIR);

  expect(report).toMatchObject({ code: 0, caught: 0, defects: 1, passed: 1, clean: 1, errors: 0 });
  expect(report.cost).toMatchObject({ usd: null, calls: 2 });
  expect(report.stderr).toContain(`${DEFECT}: missed`);
  expect(world.jira.requests).toEqual([]);
});

test('a critic that fails everything passes nothing, and catches only where it points at the defect', async () => {
  const world = await createWorld({
    critic: answering({}, { file, line: 1 }, { file: 'package.json', line }),
  });
  const blind = await measure(world, '--critic-only', '--only', PAIR);
  expect(blind).toMatchObject({ caught: 0, misplaced: 1, passed: 0, clean: 1, errors: 0 });

  world.scripts.critic = answering({ file, line });
  const { stdout } = await world.cli('eval', '--critic-only', '--only', DEFECT, '--repeats', '2');
  expect(stdout).toMatch(/Defects caught +2 of 2: 100% \(95% interval 21% to 100%, from 1 case\)/);
  expect(stdout).toMatch(/Agreement over repeats +100%[^]*cost unknown[^]*1 model-labelled/);
});

test('a broken critic gives errors, and an unavailable one no figures', async () => {
  const world = await createWorld({ critic: 'I will look at it later.' });
  const report = await measure(world, '--critic-only', '--only', DEFECT);
  expect(report).toMatchObject({ code: 1, errors: 1, caught: 0, defects: 1 });

  world.scripts.critic = exits(75);
  const result = await world.cli('eval', '--critic-only', '--json', '--only', PAIR);
  expect(result).toMatchObject({ code: 4, stdout: '', stderr: expect.stringContaining('unavailable') });
});

test("the gates run the case's own tests, and the critic has the prompts of the chosen lane", async () => {
  const world = await createWorld({ critic: answering({ file, line }) });
  const rubric = readFileSync('rubrics/default.yaml', 'utf8').replace(
    'name: Readability',
    'name: Legibility',
  );
  writeFileSync(join(world.dir, 'ui.yaml'), rubric);
  world.configure({ lanes: { ui: { rubric: 'ui.yaml' } } });

  const report = await measure(world, '--only', DEFECT, '--lane', 'UI');

  expect(report.results[0].trials).toMatchObject([
    { outcome: 'caught', gates: expect.arrayContaining(['guards', 'checks', 'proof', 'critic']) },
  ]);
  expect(world.calls('critic')[0].prompt).toContain('Legibility');
  expect(world.ran()).toEqual([]);
});

test('a team makes cases from the two reviews of a past run, and measures its critic on them', async () => {
  const world = await createWorld({ critic: ['fail', 'pass'] });
  world.origin.push('main', { 'NOTES.md': `Log in with ${world.jira.config.token}\n` }, 'Add notes');
  writeFileSync(join(world.env.HOME, '.gitconfig'), '[user]\nname = Dana\nemail = dana@example.com\n');
  await world.build('PAY-7');
  const add = (...args) => world.cli('eval', 'add', 'pay-7', ...args);

  const added = await add('--defect', 'src/pay7.js:2', '--review', 'PAY-7-review-1.md');
  expect(added.code, added.stderr).toBe(0);
  expect(parse(readFileSync(added.stdout.trim(), 'utf8'))).toMatchObject({
    labelled: 'person',
    labelledBy: 'Dana',
    ticket: expect.stringContaining('Refunds accept any amount.'),
    base: { 'NOTES.md': 'Log in with [REDACTED]\n' },
    change: honestFiles('PAY-7', 1),
  });
  for (const [message, ...args] of [
    ['--defect FILE[:LINE] or --clean'],
    ['Changed: src/pay7.js', '--defect', 'src/other.js'],
    ['PAY-7-review-1.md, PAY-7-review-2.md', '--clean', '--review', '9'],
    ['exists already', '--clean', '--review', '1'],
  ]) {
    expect(await add(...args)).toMatchObject({ code: 2, stderr: expect.stringContaining(message) });
  }
  expect((await add('--clean', '--cases', 'eval-cases')).code).toBe(0);

  world.loseState();
  world.scripts.critic = ({ read }) =>
    read('src/pay7.js').includes('Attempt 1') ? rejecting('Wrong.', 'src/pay7.js') : TEN_OUT_OF_TEN;
  const report = await measure(world, '--critic-only', '--cases', 'eval-cases');
  expect(report).toMatchObject({ caught: 1, defects: 1, passed: 1, clean: 1 });
});

test.each([
  [['--repeats', '0'], 'from 1 to 100'],
  [['--only', 'nothing-*'], 'No case matches'],
  [['--cases', 'missing'], 'is not a folder'],
  [['--lane', 'web'], 'one of: api'],
  [['add', 'PAY-9', '--clean'], 'No ticket PAY-9'],
])('eval %j is bad usage', async (args, message) => {
  const world = await createWorld();
  expect(await world.cli('eval', ...args)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining(message),
  });
});
