import { expect, test } from 'vitest';
import { createWorld, TEN_OUT_OF_TEN } from '../support/world/index.ts';

test('a ticket cancelled while the writer runs stays cancelled, pushes nothing and keeps its work', async () => {
  const world = await createWorld({
    writer: [
      async ({ key, honestly, killed }) => {
        honestly();
        world.jira.move(key, 'Cancelled');
        await killed;
      },
      ({ read }) => {
        expect(read('src/pay7.js')).toContain('Attempt 1');
      },
    ],
  });

  await world.build('PAY-7');
  await world.settle();
  expect(world.jira.status('PAY-7')).toBe('Cancelled');
  expect(world.origin.branches()).toEqual(['main']);
  expect(world.roles()).toEqual(['planner', 'writer']);

  world.jira.move('PAY-7', 'In Development');
  await world.settle();
  expect(world.jira.status('PAY-7')).toBe('Code Review');
});

test('a move made during the last test run still stops the push', async () => {
  const world = await createWorld();
  await world.planAndApprove('PAY-7');
  world.origin.push('PAY-100-api', { 'docs/notes.md': 'Notes\n' }, 'Start the epic');
  let looks = 0;
  // The landing looks for the lane's pull request after the sync has.
  world.forge.intercept(async ({ path }) => {
    if (path.endsWith('/pulls') && ++looks === 2) world.jira.move('PAY-7', 'To Do');
  });

  await world.settle();

  expect(world.jira.moves('PAY-7').slice(-2)).toEqual(['Code Review', 'To Do']);
  expect(world.origin.subjects('PAY-100-api')).toEqual(['Start the epic']);
});

test('`@agent stop` ends the agent and parks the ticket until someone retries', async () => {
  const world = await createWorld({
    critic: [
      async ({ key, killed }) => {
        world.jira.comment(key, '@agent stop');
        await killed;
      },
    ],
  });

  await world.build('PAY-7');
  expect(world.jira.status('PAY-7')).toBe('Escalated');
  expect(world.lastSaid('PAY-7')).toContain('asked for a stop');
  expect(world.origin.branches()).toEqual(['main']);

  await world.say('PAY-7', '@agent retry');
  expect(world.roles()).toEqual(['planner', 'writer', 'critic', 'critic']);
  expect(world.jira.status('PAY-7')).toBe('Code Review');
});

test('an edit during development sends the ticket back to planning', async () => {
  const world = await createWorld({
    critic: ({ key }) => (world.jira.edit(key, { summary: 'Reject all refunds' }), TEN_OUT_OF_TEN),
  });

  await world.build('PAY-7');

  expect(world.jira.status('PAY-7')).toBe('In Planning');
  expect(world.attached('PAY-7').at(-1)).toBe('PAY-7-plan-v2.md');
  expect(world.origin.branches()).toEqual(['main']);
});

test('a ticket that is taken out of scope is left alone', async () => {
  const world = await createWorld({
    config: { tracker: { jql: 'project = PAY AND labels = agent ORDER BY Rank ASC' } },
    writer: ({ key, honestly }) => (world.jira.edit(key, { labels: ['api'] }), honestly()),
  });

  await world.build('PAY-7', { labels: ['api', 'agent'] });
  await world.settle();

  expect(world.roles()).toEqual(['planner', 'writer']);
  expect(world.origin.branches()).toEqual(['main']);
});

test('a ticket moved to another project keeps its run, counters and pull request', async () => {
  const world = await createWorld({ config: { tracker: { jql: 'project = PAY OR project = OPS' } } });
  await world.build('PAY-1');
  world.jira.rename('PAY-1', 'OPS-7');

  await world.say('OPS-7', '@critic');

  expect(world.attached('OPS-7').at(-1)).toBe('OPS-7-review-1_r2.md');
  expect(world.forge.pullRequests).toHaveLength(1);
  expect(JSON.parse((await world.cli('status', 'PAY-1', '--json')).stdout)).toMatchObject({
    key: 'OPS-7',
    spend: { calls: 4 },
  });
});

test('a record that someone edits approves nothing', async () => {
  const world = await createWorld();
  await world.plan('PAY-7');
  const record = world.jira.property('PAY-7');
  world.jira.setProperty('PAY-7', {
    ...record,
    stage: 'implement',
    needsWriter: true,
    approval: { id: '1', via: 'move' },
  });
  world.loseState();

  await world.settle();

  expect(world.jira.moves('PAY-7')).toEqual(['In Planning']);
  expect(world.roles()).toEqual(['planner']);
});
