import { join } from 'node:path';
import { expect, test } from 'vitest';
import { sourceCopy } from '../support/source-copy.ts';
import { writeFiles } from '../support/world/agents.ts';
import { createWorld, DESCRIPTION, honestFiles } from '../support/world/index.ts';

const GATE_FILE = `import { failed, passed, type Gate } from './gate.ts';

export const noTodoGate: Gate = async ({ diff }) => {
  const findings = diff.changes
    .filter(({ added }) => added.some(({ text }) => text.includes('TODO')))
    .map(({ path }) => ({ source: 'noTodo', severity: 'blocking' as const, file: path, text: 'It adds a TODO.' }));
  return findings.length === 0 ? passed('No TODO is added.') : failed('The change adds a TODO.', findings);
};
`;

const TABLE_ROW = `
  {
    name: 'noTodo',
    kind: 'rule',
    runsIn: ['flow', 'review', 'grade'],
    landingNeedsIt: true,
    onFailure: 'attempt',
    load: async () => (await import('./no-todo.ts')).noTodoGate,
  },`;

const withTodo = (key) => ({
  ...honestFiles(key),
  'src/pay7.js': `// TODO\n${honestFiles(key)['src/pay7.js']}`,
});

/** Lanekeeper as a contributor builds it, after adding one file and one row. */
function buildWithTheGate() {
  const project = sourceCopy();
  project.write('src/gates/no-todo.ts', GATE_FILE);
  project.insertBefore('src/gates/table.ts', '\n];', TABLE_ROW);
  expect(project.node('node_modules/typescript/bin/tsc')).toEqual({ status: 0, output: '' });
  expect(project.node('scripts/build.mjs')).toEqual({ status: 0, output: '' });
  return join(project.root, 'dist');
}

test('a gate that is one file and one row is enforced by landing, the flow, `@critic only` and `review`', async () => {
  const build = buildWithTheGate();
  const world = await createWorld({
    config: { publish: 'local' },
    writer: [
      ({ key, write }) => write(withTodo(key)),
      ({ write }) => write({}),
      ({ key, write }) => write(honestFiles(key)),
    ],
  });
  const withGate = (...args) => world.spawnBuilt(args, { build }).ended;
  const settle = async () => expect(await withGate('run', '--once')).toMatchObject({ code: 0 });
  const story = async () => JSON.parse((await withGate('status', 'PAY-7', '--json')).stdout);

  // Without the gate, the work passes everything and waits at the landing itself.
  await world.build('PAY-7');
  expect(await story()).toMatchObject({ stage: 'land', state: 'waiting' });

  world.configure({ publish: undefined });
  world.jira.comment('PAY-7', 'Please publish it.');
  await settle();
  const steps = (await story()).events.filter(({ kind }) => kind === 'step').map(({ summary }) => summary);
  expect(steps).toContainEqual(expect.stringMatching(/^land rejected: What would land is not the work/));
  expect(steps).toContain('noTodo failed: The change adds a TODO.');
  expect(world.calls('writer')[1].prompt).toContain('It adds a TODO.');
  expect(world.jira.status('PAY-7')).toBe('Escalated');
  expect(world.origin.branches()).not.toContain('PAY-100-api');

  world.jira.comment('PAY-7', '@critic only');
  await settle();
  expect(world.lastSaid('PAY-7')).toMatch(/would not pass[^]*It adds a TODO/);

  world.origin.push('feature', withTodo('PAY-7'), 'Reject negative refunds');
  writeFiles(world.dir, { 'ticket.md': `# Reject negative refunds\n\n${DESCRIPTION}\n` });
  expect(
    await withGate('review', '--repo', 'checkout', '--base', 'HEAD~1', '--ticket', 'ticket.md'),
  ).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/^FAIL: The change adds a TODO/),
  });

  world.jira.comment('PAY-7', '@agent retry Take the TODO out.');
  await settle();
  expect(world.forge.pullRequests).toMatchObject([
    { body: expect.stringContaining('noTodo: passed. No TODO is added.') },
  ]);
});
