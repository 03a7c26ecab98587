import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { writeFiles } from '../support/world/agents.ts';
import { createWorld, honestFiles, planFor, TEN_OUT_OF_TEN } from '../support/world/index.ts';

const objecting = (...texts) => ({
  findings: texts.map((text) => ({ severity: 'blocking', file: 'src/pay7.js', line: 2, text })),
});
const [ZERO, NEW_FAULT] = ['Zero is let through.', 'The name says nothing.'];

test("the dev critic's second round checks only the first's failures, and uses no attempt", async () => {
  const world = await createWorld({
    config: { devCritic: { enabled: true }, limits: { attempts: 1 } },
    files: { 'rules/money.md': 'Amounts must be whole cents.' },
    devCritic: [objecting(ZERO), objecting(NEW_FAULT)],
  });
  await world.planAndApprove('PAY-7');

  const { stderr } = await world.settle();

  expect(world.roles()).toEqual(['planner', 'writer', 'devCritic', 'writer', 'devCritic', 'critic']);
  expect(world.calls('devCritic')[0].prompt).toContain('Amounts must be whole cents.');
  expect(world.calls('writer')[1].prompt).toContain(ZERO);
  expect(world.calls('critic')[0].prompt).not.toContain(NEW_FAULT);
  expect(world.jira.status('PAY-7')).toBe('Code Review');
  const logged = stderr.split('\n').filter((line) => line.includes('dev_critic.call'));
  const measured = { failedGates: [], durationMs: expect.any(Number), tokens: 0 };
  expect(logged.map((line) => JSON.parse(line))).toMatchObject([
    { ...measured, iteration: 1, pass: false, counts: { blocking: 1 } },
    { ...measured, iteration: 2, pass: true, counts: { blocking: 0 } },
  ]);
  expect((await world.cli('status', 'PAY-7')).stdout).toMatch(/Spend[^]*devCritic +.*2 /);
});

test.for([
  { onFailure: 'pause', status: 'Escalated', told: (world) => world.lastSaid('PAY-7') },
  { onFailure: 'continue', status: 'Code Review', told: (world) => world.calls('critic')[0].prompt },
])('the dev critic has no third round: $onFailure', async ({ onFailure, status, told }) => {
  const world = await createWorld({
    config: { devCritic: { enabled: true, onFailure } },
    devCritic: objecting(ZERO),
  });

  await world.build('PAY-7');

  expect(world.calls('devCritic')).toHaveLength(2);
  expect(world.jira.status('PAY-7')).toBe(status);
  expect(told(world)).toContain(ZERO);
});

test('a high-risk change needs three more approvals, and all three again after a repair', async () => {
  const world = await createWorld({
    lane: { highRisk: ['src/pay*'] },
    'reviewer:regressions': [objecting(ZERO)],
  });

  await world.build('PAY-7');

  const panel = new Set(['reviewer:regressions', 'reviewer:security', 'reviewer:test-adequacy']);
  const roles = world.roles();
  expect([new Set(roles.slice(3, 6)), new Set(roles.slice(8))]).toEqual([panel, panel]);
  expect(roles.slice(6, 8)).toEqual(['writer', 'critic']);
  expect(world.calls('writer')[1].prompt).toContain(ZERO);
  expect(world.attachment('PAY-7', 'PAY-7-panel-1.md')).toContain('regressions: objects');
  expect(world.origin.show('PAY-100-api', 'src/pay7.js')).toContain('Attempt 2');
});

test('the interface reviewer sees the application run, and what the ticket claims calls nobody', async () => {
  const world = await createWorld({
    lane: { commands: { interface: 'echo "The page shows $(cat src/refund.html | wc -w) words"' } },
    planner: ({ key }) => planFor(key, { files: ['**'] }),
    writer: ({ key, write }) => write({ ...honestFiles(key), 'src/refund.html': '<p>Too low</p>\n' }),
  });

  await world.build('PAY-7', { summary: 'Security: authentication of passwords' });

  expect(world.roles()).toEqual(['planner', 'writer', 'critic', 'reviewer:interface']);
  expect(world.calls('reviewer:interface')[0].prompt).toMatch(/The page shows +2 words/);
  expect(world.jira.status('PAY-7')).toBe('Code Review');
});

test("a lane's own rubric and prompts apply to that lane alone", async () => {
  const world = await createWorld({
    config: { limits: { attempts: 1 }, lanes: { db: { rubric: 'strict.yaml', prompts: 'db-prompts' } } },
    critic: { ...TEN_OUT_OF_TEN, scores: { ...TEN_OUT_OF_TEN.scores, readability: 0 } },
  });
  const rubric = parse(readFileSync(new URL('../../rubrics/default.yaml', import.meta.url), 'utf8'));
  writeFiles(world.dir, {
    'strict.yaml': JSON.stringify({ ...rubric, threshold: 10 }),
    'db-prompts/writer.md': 'Never drop a column.',
  });

  await world.planAndApprove('PAY-7');
  await world.build('PAY-8', { labels: ['db'] });

  expect(['PAY-7', 'PAY-8'].map((key) => world.jira.status(key))).toEqual(['Code Review', 'Escalated']);
  const warned = world.calls('writer').filter(({ prompt }) => prompt.includes('Never drop a column.'));
  expect(warned.map(({ key }) => key)).toEqual(['PAY-8']);
});
