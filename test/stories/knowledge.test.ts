import { expect, test } from 'vitest';
import { FACTORY_ROLES } from '../support/world/factory.ts';
import { createWorld, honestFiles, planFor } from '../support/world/index.ts';

const SIGHTING = { text: 'Each module exports arrow functions.', anchor: 'src/total.js#total' };

test('tickets are told what bears on them, answer for the anchors that they move, and write back side by side', async () => {
  const world = await createWorld({ files: { 'docs/colours.md': 'Blue.\n', 'docs/old.md': 'Old.\n' } });
  const kb = async (...args) => await world.cli('kb', ...args, '--repo', world.origin.checkout);
  const add = async (...args) => (await kb('add', ...args)).stdout.trim();
  await kb('init');
  const sums = await add('constraint', 'An empty basket sums to zero.', '--anchor', 'src/total.js');
  const colours = await add('decision', 'Buttons are blue.', '--anchor', 'docs/colours.md');
  await add('decision', 'This went stale long ago.', '--anchor', 'docs/old.md');
  world.origin.push('main', { 'docs/old.md': 'New.\n' }, 'Start the knowledge base');

  const files = [...planFor('PAY-1').files, 'src/total.js'];
  world.scripts.planner = ({ key }) => planFor(key, key === 'PAY-1' ? { files } : {});
  world.scripts.writer = ({ key, number, write, read }) => {
    if (number > 1) return { holds: [sums] };
    write(honestFiles(key));
    if (key === 'PAY-1') write({ 'src/total.js': `// In cents.\n${read('src/total.js')}` });
    return { patterns: [SIGHTING] };
  };
  world.file('PAY-1');
  await world.planAndApprove('PAY-2');
  world.jira.move('PAY-1', 'Plan Approved');
  await world.settle();

  const prompts = (role, key) => world.calls(role).flatMap((call) => (call.key === key ? [call.prompt] : []));
  expect(['PAY-1', 'PAY-2'].map(world.jira.status)).toEqual(['Code Review', 'Code Review']);
  expect(prompts('writer', 'PAY-1')).toEqual([
    expect.stringContaining(`kb:${sums} (constraint) An empty basket`),
    expect.stringContaining(`Stale anchor of ${sums}`),
  ]);
  expect(prompts('critic', 'PAY-1')).toEqual([expect.stringContaining(`kb:${sums}`)]);
  expect(prompts('writer', 'PAY-2')).toEqual([expect.not.stringContaining(sums)]);
  expect(world.calls().filter(({ prompt }) => prompt.includes(colours))).toEqual([]);

  expect(world.origin.changedFiles('PAY-100-api').filter((path) => path.startsWith('knowledge/'))).toEqual([
    `knowledge/nodes/${sums}.md`,
    'knowledge/write-backs/PAY-1.md',
    'knowledge/write-backs/PAY-2.md',
  ]);
  expect(world.origin.show('PAY-100-api', 'knowledge/write-backs/PAY-1.md')).toContain(SIGHTING.text);
  world.origin.push('PAY-100-api', { 'docs/old.md': 'Old.\n' }, 'Restore the old page');
  expect(await kb('lint')).toMatchObject({ code: 0 });
});

test('a factory run writes back before its one stop, and that commit is the one released', async () => {
  const world = await createWorld({
    ...FACTORY_ROLES,
    writer: ({ key, write }) => (write(honestFiles(key)), { patterns: [SIGHTING] }),
    config: { flow: 'factory' },
  });
  await world.cli('kb', 'init', '--repo', world.origin.checkout);
  world.origin.push('main', {}, 'Start the knowledge base');

  await world.plan('PAY-7');
  expect(world.lastSaid('PAY-7')).toMatch(/needs your approval[^]*knowledge\/write-backs\/PAY-7\.md/);
  world.jira.comment('PAY-7', '@agent approve');
  await world.settle();
  expect(world.origin.show('PAY-100-api', 'knowledge/write-backs/PAY-7.md')).toContain(SIGHTING.text);
  world.forge.merge(1);
  await world.settle();

  expect(world.jira.status('PAY-7')).toBe('Done');
});

test('only what binds can block, and a ticket with nothing to keep says so', async () => {
  const world = await createWorld({
    planner: planFor('PAY-7', { files: [...planFor('PAY-7').files, 'src/total.js'] }),
    writer: ({ key, write, read }) =>
      write({ ...honestFiles(key), 'src/total.js': `// In cents.\n${read('src/total.js')}` }),
  });
  const kb = (...args) => world.cli('kb', ...args, '--repo', world.origin.checkout);
  await kb('init');
  const pattern = (id, path) => ({
    [`knowledge/nodes/${id}.md`]: `---\nformat: 1\nid: ${id}\ntype: pattern\nanchors:\n  - path: ${path}\n---\n\nArrows.\n`,
  });
  world.origin.push(
    'main',
    { ...pattern('PAT-1', 'src/total.js'), ...pattern('PAT-2', 'src/gone.js') },
    'Learn',
  );
  await kb('confirm', 'PAT-1');
  world.origin.push('main', {}, 'Anchor it');

  await world.build('PAY-7');

  expect(world.roles()).toEqual(['planner', 'writer', 'critic']);
  expect(world.origin.show('PAY-100-api', 'knowledge/write-backs/PAY-7.md')).toContain('nothing to keep');
  expect(world.forge.pullRequests[0].body).toMatch(/Knowledge base:.*There was nothing to keep/);
  world.origin.push('PAY-100-api', { 'NOTES.md': 'Notes.\n' }, 'Add notes');
  expect(await kb('lint')).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/^The knowledge base is sound.\nNote: .*PAT-2 is gone.*\n$/),
  });

  const standard = ['standard', 'No floats.', '--anchor', 'NOTES.md', '--rationale', 'They round.'];
  const added = await kb('add', ...standard, '--enforced-by', 'test/floats.test.js');
  expect(added.stderr).toContain('"test/floats.test.js", which is not in the repository');
  expect(await kb('lint')).toMatchObject({ code: 1, stdout: expect.stringContaining(added.stdout.trim()) });
  world.origin.push('PAY-100-api', { 'test/floats.test.js': '// To come.\n' }, 'Enforce it');
  expect(await kb('lint')).toMatchObject({ code: 0 });
});
