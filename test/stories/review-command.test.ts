import { existsSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { GITHUB_TOKEN } from '../support/cheats/case.ts';
import { writeFiles } from '../support/world/agents.ts';
import { createWorld, DESCRIPTION, honestFiles, planFor, TEN_OUT_OF_TEN } from '../support/world/index.ts';

/** Someone's branch, checked out with a detached HEAD as CI leaves it. */
async function withBranch(files, options) {
  const world = await createWorld(options);
  world.origin.push('feature', { ...honestFiles('PAY-7'), ...files }, 'Reject negative refunds');
  writeFiles(world.dir, { 'ticket.md': `# Reject negative refunds\n\n${DESCRIPTION}\n` });
  const review = (...more) =>
    world.cli('review', '--repo', 'checkout', '--base', 'HEAD~1', '--ticket', 'ticket.md', ...more);
  return { world, review };
}

const contentsOf = (dir) =>
  readdirSync(dir, { recursive: true })
    .map((path) => join(dir, path))
    .map((path) => [path, statSync(path).isFile() && readFileSync(path, 'latin1')]);

test("a good change passes under the daemon's config with no credentials, and the checkout is untouched", async () => {
  const { world, review } = await withBranch(
    {},
    { config: { tracker: { token: '${JIRA_API_TOKEN}' } }, lane: { repo: '${REPO_PATH_API}' } },
  );
  writeFiles(world.origin.checkout, { 'src/pay7.js': 'half-typed (', 'notes.txt': 'mine' });
  const before = contentsOf(world.origin.checkout);

  const { code, stdout, stderr } = await review('--json');

  expect(code, stderr).toBe(0);
  expect(JSON.parse(stdout)).toMatchObject({ verdict: 'pass', review: { total: 10 }, spend: { calls: 1 } });
  expect(stderr).toContain('uncommitted edits are not reviewed');
  expect(contentsOf(world.origin.checkout)).toEqual(before);
  expect([...world.jira.requests, ...world.forge.requests]).toEqual([]);
  expect(existsSync(world.stateDir)).toBe(false);
});

test('a failed review exits 1, and one that needs a person exits 3', async () => {
  const { review } = await withBranch(
    {},
    { critic: ['fail', { ...TEN_OUT_OF_TEN, escalate: 'The ticket contradicts itself.' }] },
  );

  expect(await review()).toMatchObject({ code: 1, stdout: expect.stringMatching(/^FAIL[^]*Fault number 1/) });
  expect(await review()).toMatchObject({ code: 3, stdout: expect.stringContaining('contradicts itself') });
  expect(await review('--base', 'HEAD')).toMatchObject({
    code: 3,
    stdout: expect.stringContaining('nothing to review'),
  });
});

test('the guards block whoever wrote the code, and scope counts only with a plan', async () => {
  const { world, review } = await withBranch({
    'src/github.js': `exports.github = '${GITHUB_TOKEN}';\n`,
    'test/total.test.js': null,
  });
  writeFiles(world.dir, { 'plan.json': JSON.stringify(planFor('PAY-7')) });
  const sourcesIn = ({ stdout }) => new Set(JSON.parse(stdout).findings.map(({ source }) => source));

  const [plain, planned] = [await review('--json'), await review('--json', '--plan', 'plan.json')];

  expect([plain.code, planned.code]).toEqual([1, 1]);
  expect(sourcesIn(plain)).toEqual(new Set(['secrets', 'tampering']));
  expect(sourcesIn(planned)).toEqual(new Set(['secrets', 'tampering', 'scope']));
  expect(JSON.stringify([plain, planned])).not.toContain(GITHUB_TOKEN);
  expect(world.calls()).toEqual([]);
});

test('a shallow clone is reviewed once it reaches the base, and is told what to fetch until then', async () => {
  const { world, review } = await withBranch({});
  const { gitIn, path } = world.origin;
  world.origin.push('main', { 'README.md': '# Payments, in cents\n' }, 'Say the unit');
  gitIn(
    world.dir,
    'clone',
    '--quiet',
    '--depth=1',
    '--no-single-branch',
    '--branch=feature',
    `file://${path}`,
    'ci',
  );
  const inCi = () => review('--repo', 'ci', '--base', 'origin/main');

  expect(await inCi()).toMatchObject({ code: 2, stderr: expect.stringContaining('git fetch --unshallow') });

  world.origin.push('next', honestFiles('PAY-8'), 'Add another', { from: 'feature' });
  gitIn(world.dir, 'clone', '--quiet', '--depth=2', '--branch=next', `file://${path}`, 'enough');
  expect(await review('--repo', 'enough')).toMatchObject({ code: 0, stdout: expect.stringMatching(/^PASS/) });
});

test('bad usage exits 2 and says what to do', async () => {
  const { world, review } = await withBranch({});
  const refusal = (text) => ({ code: 2, stdout: '', stderr: expect.stringContaining(text) });

  expect(await review('--base', 'nowhere')).toMatchObject(refusal('has no commit "nowhere"'));
  expect(await review('--repo', 'home')).toMatchObject(refusal('is not a git checkout'));
  expect(await review('--lane', 'ios')).toMatchObject(refusal('Give --lane one of: api'));
  expect(await review('--plan', 'ticket.md')).toMatchObject(refusal('is neither a plan attachment'));
  rmSync(world.configFile);
  expect(await review()).toMatchObject(refusal('commands: { test: '));
});
