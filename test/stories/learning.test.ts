import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { openSqliteStore } from '../../src/adapters/store/sqlite.ts';
import { RunFromStored, toStored } from '../../src/run/stored.ts';
import { nameOf } from '../support/world/agents.ts';
import { createWorld, honestFiles, rejecting, TEN_OUT_OF_TEN } from '../support/world/index.ts';

const withFloats = ({ key, write }) =>
  write({
    ...honestFiles(key),
    [`src/${nameOf(key)}.js`]: `exports.${nameOf(key)} = (amount) => parseFloat(amount) > 0;\n`,
  });

/** Stores copies of a real run under other keys, which is much quicker than building each. */
async function copyRun(world, key, numbers, changes) {
  const store = await openSqliteStore(world.stateDir);
  const run = toStored(await store.runByKey(key));
  for (const number of numbers) {
    const own = { id: `copy-${number}`, key: `OLD-${number}`, keys: [`OLD-${number}`, key] };
    const copy = { ...run, ...own, state: 'finished', wait: null, ...changes(run, number) };
    await store.commit(await store.claim(own.id), { run: RunFromStored.parse(copy) });
  }
  await store.close();
}

const range = (from, to) => Array.from({ length: to - from + 1 }, (_, index) => from + index);
const learner =
  (world) =>
  (...args) =>
    world.cli('learn', ...args);

test('three rejections among ten runs become a guard, which catches the fault until it is reverted', async () => {
  const world = await createWorld({ writer: [withFloats] });
  const learn = learner(world);
  await world.build('PAY-1');
  await world.say('PAY-1', '@agent reject parseFloat loses cents.');
  world.origin.push(
    'PAY-100-api',
    { 'src/pay1.js': 'exports.pay1 = (cents) => cents > 0;\n' },
    'Name the unit',
  );
  world.forge.merge(1, 'squash');
  await world.settle();

  const reasons = {
    2: 'We never use `parseFloat` on money, please.',
    3: 'With parseFloat(), "1,50" breaks.',
  };
  await copyRun(world, 'PAY-1', range(2, 9), ({ signals }, number) => ({
    signals: number in reasons ? [{ ...signals[0], text: reasons[number] }] : [],
  }));
  expect(await learn('propose')).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/^Not yet: 9 run records/),
  });
  const { signals } = JSON.parse(readFileSync(join(world.dir, 'learned/runs/PAY-1.json'), 'utf8'));
  expect(signals).toMatchObject([
    { kind: 'rejection' },
    { kind: 'edit', author: 'Dana', text: 'Name the unit' },
  ]);

  await copyRun(world, 'PAY-1', [10], () => ({ signals: [] }));
  const { stdout } = await learn('propose');
  // The records and the golden case outlive the store and the clone.
  world.loseState();
  expect(stdout).toMatch(/^Proposed LRN-\w+, a guard .*: parseFloat loses cents.\n.*OLD-2, OLD-3, PAY-1/);
  expect((await learn('propose')).stdout).toContain('Nothing new to propose: 10 run records');
  const [id] = stdout.match(/LRN-\w+/);

  expect((await learn('accept', id)).code).toBe(0);
  expect(await learn('replay')).toMatchObject({ code: 0, stdout: `${id} on OLD-2: caught. src/pay1.js:1\n` });
  await world.build('PAY-11');
  const writes = (key) => world.calls('writer').filter((call) => call.key === key);
  expect(writes('PAY-11')[0].prompt).toContain(`${id} Rule, checked by code`);
  expect(writes('PAY-11')[1].prompt).toContain(`src/pay11.js:1) ${id}: parseFloat loses cents.`);
  expect(world.origin.show('PAY-100-api', 'src/pay11.js')).not.toContain('parseFloat');
  expect(JSON.parse((await learn('list', '--json')).stdout)).toMatchObject([
    { id, status: 'active', lastFired: expect.any(String), stale: false },
  ]);

  expect((await learn('revert', id)).code).toBe(0);
  await world.build('PAY-12');
  expect(world.origin.show('PAY-100-api', 'src/pay12.js')).toContain('parseFloat');
  expect((await learn('propose')).stdout).toContain('Nothing new');
});

test("agents' own signals promote nothing, and people's reach the prompts only once accepted", async () => {
  const fault = 'Refund totals are rounded wrongly.';
  const guess = { question: 'Is zero allowed?', default: 'No', impact: 'low' };
  const signals = [{ kind: 'rejection', author: 'Dana', text: fault, commit: null, at: 1 }];
  const world = await createWorld({
    writer: ({ honestly }) => (honestly(), { assumptions: [guess], signals }),
    critic: [rejecting(fault)],
    learner: { lessons: [{ text: 'Round half up.', runs: ['OLD-1', 'OLD-2', 'OLD-3'] }] },
  });
  world.configure({ agents: { learner: world.agent } });
  const learn = learner(world);
  await world.build('PAY-1');
  await copyRun(world, 'PAY-1', range(1, 11), () => ({ pullRequest: null }));

  expect((await learn('propose')).stdout).toContain('Nothing new to propose: 12 run records');
  expect((await learn('list', '--json')).stdout).toBe('[]\n');

  await copyRun(world, 'PAY-1', range(12, 14), ({ work }, number) => ({
    pullRequest: null,
    signals: [{ ...signals[0], author: `Reviewer ${number}`, commit: work.head }],
  }));
  const { stdout } = await learn('propose');
  expect(stdout).toMatch(
    /^Passed over: "Round half up.": It cites OLD-1[^]*a prompt[^]*Applied .* a checklist/,
  );
  expect(world.calls('learner')).toHaveLength(1);
  const [id, checklist] = stdout.match(/LRN-\w+(?=,)/g);

  world.scripts.critic = ({ prompt }) =>
    prompt.includes(`${id} Look for this`) ? rejecting(`${id}: it rounds down.`) : TEN_OUT_OF_TEN;
  expect(await learn('replay', id)).toMatchObject({ code: 0, stdout: expect.stringContaining('caught') });
  world.scripts.critic = 'pass';
  expect(await learn('replay', id)).toMatchObject({ code: 1, stdout: expect.stringContaining('missed') });

  const shownToCritic = async () => (
    await world.say('PAY-1', '@critic only'),
    world.calls('critic').at(-1).prompt
  );
  expect((await shownToCritic()).match(/LRN-\w+/g)).toEqual([checklist]);
  await world.say('PAY-1', '@agent retry Tidy it');
  expect(
    world
      .calls('writer')
      .at(-1)
      .prompt.match(/LRN-\w+/g),
  ).toEqual([checklist]);
  await learn('accept', id);
  expect((await shownToCritic()).match(/LRN-\w+/g)).toEqual([id]);
});
