import { expect, test } from 'vitest';
import { createWorld, honestFiles, planFor, TEN_OUT_OF_TEN } from '../support/world/index.ts';

const LANE = 'PAY-100-api';

/** Each ticket adds its line to one list, and keeps both sides of a conflict there. */
const ONE_LIST = {
  files: { 'CHANGES.md': '# Changes\n' },
  planner: ({ key }) => planFor(key, { files: [...planFor(key).files, 'CHANGES.md'] }),
  writer: ({ key, read, write }) => {
    const lines = new Set(
      [...read('CHANGES.md').split('\n'), `- ${key}`].filter((line) => /^[#-] /.test(line)),
    );
    write({ ...honestFiles(key), 'CHANGES.md': `${[...lines].join('\n')}\n` });
  },
};

test('eight tickets of one epic that each add a line to one file all land', async () => {
  const world = await createWorld({ ...ONE_LIST, config: { concurrency: 4 } });
  const keys = Array.from({ length: 8 }, (_, index) => `PAY-${index + 1}`);
  for (const key of keys) world.file(key);
  await world.settle();
  for (const key of keys) world.jira.move(key, 'Plan Approved');

  await world.settle();

  expect(keys.map(world.jira.status)).toEqual(keys.map(() => 'Code Review'));
  for (const key of keys) expect(world.origin.show(LANE, 'CHANGES.md')).toContain(`- ${key}`);
  expect(world.forge.gate(world.origin.tip(LANE))).toBe('success');
});

test("a pull request is repaired after each merge of another ticket's", async () => {
  const world = await createWorld(ONE_LIST);
  for (const key of ['PAY-1', 'PAY-2', 'PAY-3']) await world.build(key, { epic: undefined });

  for (const number of [1, 2]) {
    world.forge.merge(number, 'squash');
    await world.settle();
  }

  expect(world.jira.status('PAY-3')).toBe('Code Review');
  expect(world.origin.show('PAY-3-api', 'CHANGES.md')).toMatch(/(- PAY-\d\n?){3}/);
});

test('a lane branch that is made to conflict again and again still ends in a stop', async () => {
  const world = await createWorld({
    ...ONE_LIST,
    critic: ({ number }) => (
      world.origin.push(
        LANE,
        { 'CHANGES.md': `# Changes\n- Build ${number}\n` },
        `Stamp the build (PAY-${number + 10})`,
      ),
      TEN_OUT_OF_TEN
    ),
  });

  await world.build('PAY-7');

  expect(world.lastSaid('PAY-7')).toContain('No conflict repairs are left');
  expect(world.calls('writer')).toHaveLength(2);
});

test("a person's commit is another ticket's only when the tracker has that project", async () => {
  const world = await createWorld({ config: { limits: { attempts: 1 } }, critic: ['fail'] });
  await world.build('PAY-7');
  const push = (file, subject) => world.origin.push('lanekeeper/PAY-7', { [file]: `// ${file}\n` }, subject);

  push('src/erc.js', 'Handle ERC-20 amounts');
  push('src/base.js', 'Accept BASE-64 too (JSR-310)');
  await world.say('PAY-7', '@critic');
  expect(world.calls('critic')[1].prompt).toMatch(/\+\/\/ src\/base\.js[^]*\+\/\/ src\/erc\.js/);
  expect(world.forge.gate(world.origin.tip(LANE))).toBe('success');

  world.jira.create({ key: 'OPS-3', summary: 'Rotate the logs' });
  push('src/logs.js', 'OPS-3: rotate the logs');
  await world.say('PAY-7', '@critic');
  expect(world.lastSaid('PAY-7')).toContain('Land that ticket first');
  expect(world.jira.requests.filter(({ path }) => path.endsWith('/project/ERC')).length).toBeLessThan(4);
});
