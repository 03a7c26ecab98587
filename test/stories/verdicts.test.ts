import { expect, test } from 'vitest';
import { writeFiles } from '../support/world/agents.ts';
import { draftFor, FACTORY_ROLES } from '../support/world/factory.ts';
import { createWorld, honestFiles, planFor, TEN_OUT_OF_TEN, until } from '../support/world/index.ts';

const LANE = 'PAY-100-api';
const head = (world) => world.origin.tip(LANE);
const gate = (world) => world.forge.gate(head(world));
const resultsOf = async (world, key) => {
  const { gates } = JSON.parse((await world.cli('status', key, '--json')).stdout);
  return Object.fromEntries(gates.map(({ name, result }) => [name, result]));
};

const save = (...steps) =>
  `exports.save = (user, db) => {\n${steps.map((step) => `  ${step};\n`).join('')}};\n`;
const [CHECK, WRITES] = ['user.mustBeAdmin()', ['db.open()', 'db.write()', 'db.close()']];
const FILES = [...planFor('PAY-7').files, 'src/save.js'];
const CHECKS_FIRST = {
  files: { 'src/save.js': save(...WRITES) },
  planner: ({ key }) => planFor(key, { files: FILES }),
  writer: [
    ({ key, write }) => write({ ...honestFiles(key), 'src/save.js': save(CHECK, ...WRITES) }),
    ({ write }) => write({ 'src/save.js': save(...WRITES, CHECK) }),
  ],
};

/** A person merges main into the pull request, and may edit files in that merge. */
function mergeMain({ origin }, edits = {}) {
  const git = (...args) => origin.gitIn(origin.checkout, ...args);
  git('fetch', '--quiet', origin.path, LANE);
  git('checkout', '--quiet', '--detach', 'FETCH_HEAD');
  git('merge', '--quiet', '--no-commit', '--no-ff', origin.tip('main'));
  writeFiles(origin.checkout, edits);
  git('add', '--all');
  git('commit', '--quiet', '--message', `Merge branch 'main' into ${LANE}`);
  git('push', '--quiet', origin.path, `HEAD:${LANE}`);
}

test('a rework that only moves a line is reviewed again', async () => {
  const world = await createWorld({
    ...CHECKS_FIRST,
    critic: ['pass', { ...TEN_OUT_OF_TEN, escalate: 'The check now comes after the write.' }],
  });
  await world.build('PAY-7');

  world.forge.requestChanges(1, { body: 'Tidy this up.' });
  await world.settle();

  expect(world.calls('critic')).toHaveLength(2);
  expect(world.jira.status('PAY-7')).toBe('Escalated');
  expect(world.origin.show(LANE, 'src/save.js')).toMatch(/mustBeAdmin[^]*db\.write/);
});

test('an override does not outlive a line that a person moves', async () => {
  const world = await createWorld({ ...CHECKS_FIRST, config: { limits: { attempts: 1 } }, critic: 'fail' });
  await world.build('PAY-7');

  world.jira.comment('PAY-7', '@agent override the order is right');
  world.origin.push('lanekeeper/PAY-7', { 'src/save.js': save(...WRITES, CHECK) }, 'Reorder');
  await world.settle();

  expect(world.calls('critic')).toHaveLength(2);
  expect(world.forge.pullRequests).toEqual([]);
});

test("the factory's approval does not outlive a line that the writer moves", async () => {
  const world = await createWorld({
    ...FACTORY_ROLES,
    ...CHECKS_FIRST,
    config: { flow: 'factory' },
    author: ({ key }) => draftFor(key, { files: FILES }),
  });
  await world.plan('PAY-7');
  await world.say('PAY-7', '@agent approve');
  const approved = head(world);

  world.forge.requestChanges(1, { body: 'Tidy this up.' });
  await world.settle();

  expect(head(world)).toBe(approved);
  expect(world.lastSaid('PAY-7')).toContain('needs your approval');
});

test('"Update branch" carries a pass over, and an edit inside such a merge needs a review', async () => {
  const world = await createWorld(CHECKS_FIRST);
  await world.build('PAY-7');

  world.origin.push('main', { 'docs/news.md': 'News\n' }, 'Write the news');
  mergeMain(world);
  await world.say('PAY-7', '@agent retry');
  expect(gate(world)).toBe('success');
  expect(world.calls('critic')).toHaveLength(1);

  world.origin.push('main', { 'docs/news.md': 'More news\n' }, 'Write more news');
  mergeMain(world, { 'src/save.js': save(...WRITES, CHECK), 'src/unrelated.js': 'exports.hidden = 1;\n' });
  await world.settle();
  expect(gate(world)).toBe('pending');

  await world.say('PAY-7', '@critic');
  expect(world.calls('critic')[1].prompt).toMatch(
    /db\.close\(\);\n *\d+ \+ {2}user\.mustBeAdmin[^]*\+exports\.hidden/,
  );
  expect(gate(world)).toBe('success');
});

test("the factory's approval outlives a sibling's squash merge", async () => {
  const world = await createWorld({ ...FACTORY_ROLES, config: { flow: 'factory' } });
  await world.plan('PAY-1');
  await world.say('PAY-1', '@agent approve');
  await world.plan('PAY-2');
  const calls = world.calls().length;

  world.forge.merge(1, 'squash');
  await world.say('PAY-2', '@agent approve');

  expect(world.origin.subjects(LANE)).toEqual(['Reject negative refunds (PAY-2)']);
  expect(gate(world)).toBe('success');
  expect(world.calls()).toHaveLength(calls);
});

test('a secret that a person pushes straight to the pull request is not cleared by a review', async () => {
  const world = await createWorld();
  await world.build('PAY-7');
  const token = `ghp_${'aB3dE6gH9jK2mN5pQ8sT1vW4yZ7cF0iL3oR6'}`;
  world.origin.push(LANE, { 'src/github.js': `exports.github = '${token}';\n` }, 'Add the client');

  await world.say('PAY-7', '@critic');

  expect(world.lastSaid('PAY-7')).toContain("A person's commit holds a secret");
  expect(gate(world)).not.toBe('success');
});

test('a gate with nothing to run is shown as not run, with the reason, wherever gates are shown', async () => {
  const world = await createWorld({ config: { http: { port: 0 } } });
  await world.planAndApprove('PAY-7');
  const daemon = world.start(['run']);
  const url = await until(() => /"url":"(http:[^"]+)"/.exec(daemon.output.stderr)?.[1]);
  await until(() => world.forge.pullRequests.length > 0 && gate(world));
  const read = async (path) => (await fetch(new URL(path, url))).text();

  const idle = /(learned|knowledge|coverage|devCritic|panel)\W+(outcome\W+)?passed/;
  const { stdout } = await world.cli('status', 'PAY-7');
  const page = await read('/tickets/PAY-7');
  const [{ body }] = world.forge.pullRequests;
  for (const text of [stdout, body, page.replace(/<[^>]*>/g, ' '), daemon.output.stderr]) {
    expect(text).toMatch(/coverage\W+not run\W+The lane has no coverage command/);
    expect(text).toMatch(/critic\W+passed/);
    expect(text).not.toMatch(idle);
  }
  expect(page).not.toMatch(/class="stop good[^<]*<circle[^<]*<text[^>]*>(coverage|devCritic|panel)/);
  expect(await read('/metrics')).toContain('{stage="panel",outcome="not run"} 1');
  expect(await resultsOf(world, 'PAY-7')).toEqual({
    ...Object.fromEntries(['guards', 'checks', 'proof', 'critic', 'suite'].map((name) => [name, 'passed'])),
    ...Object.fromEntries(
      ['learned', 'knowledge', 'oldTests', 'mutants', 'coverage', 'devCritic', 'panel'].map((name) => [
        name,
        'not run',
      ]),
    ),
  });

  await daemon.stop();
  world.loseState();
  await world.settle();
  expect(await resultsOf(world, 'PAY-7')).toMatchObject({ critic: 'passed', panel: 'not run' });
});
