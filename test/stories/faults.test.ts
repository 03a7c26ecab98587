import { expect, test } from 'vitest';
import { createWorld, exits, honestFiles, planFor, TEN_OUT_OF_TEN } from '../support/world/index.ts';

test('a ticket that keeps failing backs off and then escalates, while the one behind it goes on', async () => {
  const world = await createWorld({
    config: { concurrency: 1 },
    planner: ({ key }) => (key === 'PAY-1' ? exits(1, 'Segmentation fault') : planFor(key)),
  });
  world.file('PAY-1', { priority: 'Highest' });

  await world.plan('PAY-2');
  expect(world.calls().map(({ key }) => key)).toEqual(['PAY-1', 'PAY-2']);

  await world.runUntil(() => world.jira.status('PAY-1') === 'Escalated');
  expect(world.calls().map(({ key }) => key)).toEqual(['PAY-1', 'PAY-2', 'PAY-1', 'PAY-1']);
  expect(world.lastSaid('PAY-1')).toContain('failed 3 times in a row');
});

test('when the move to ESCALATED fails, it is retried, and no agent is called again', async () => {
  const world = await createWorld({ writer: { blocked: 'The ticket contradicts the schema.' } });
  await world.planAndApprove('PAY-7');
  const restore = world.jira.removeTransition('Escalated');

  const { stderr } = await world.settle();
  expect(stderr).toMatch(/In Development.*ESCALATED/i);
  restore();
  await world.runUntil(() => world.jira.status('PAY-7') === 'Escalated');

  expect(world.roles()).toEqual(['planner', 'writer']);
  expect(world.said('PAY-7').slice(1)).toEqual([
    expect.stringContaining('The ticket contradicts the schema.'),
  ]);
});

test('a missing transition is an error that names both statuses', async () => {
  const world = await createWorld({ config: { limits: { faults: 1 } } });
  world.jira.removeTransition('Code Review');

  await world.build('PAY-7');

  expect(world.jira.status('PAY-7')).toBe('Escalated');
  expect(world.lastSaid('PAY-7')).toMatch(/In Testing.*Code Review/i);
});

test('an unavailable agent uses no attempt, is spared by every ticket, and gives way to its fallback', async () => {
  const world = await createWorld({ config: { concurrency: 1, pollInterval: '1m', limits: { faults: 1 } } });
  const down = {
    kind: 'command',
    command: ['sh', '-c', `echo called >> ${world.dir}/commands.log; exit 75`],
  };
  world.configure({ agents: { planner: down } });
  world.file('PAY-1');

  await world.plan('PAY-2');
  expect(world.ran()).toEqual(['called']);
  expect([...world.said('PAY-1'), ...world.said('PAY-2')]).toEqual([]);
  expect((await world.cli('status')).stdout).toContain('The planner is unavailable');

  world.configure({ agents: { planner: { ...down, fallback: world.agent } } });
  await world.settle();
  expect([...world.attached('PAY-1'), ...world.attached('PAY-2')]).toEqual([
    'PAY-1-plan-v1.md',
    'PAY-2-plan-v1.md',
  ]);
});

test('a tracker that is down or has signed us out gives exit 4, and a forge that is down only delays', async () => {
  const world = await createWorld({ config: { limits: { faults: 1 } } });
  await world.planAndApprove('PAY-7');

  const signedOut = {
    status: 200,
    headers: { 'x-seraph-loginreason': 'AUTHENTICATED_FAILED' },
    body: { issues: [] },
  };
  for (const reply of [signedOut, { status: 503, headers: { 'retry-after': '0' } }]) {
    const fix = world.jira.intercept(async () => reply);
    expect((await world.cli('run', '--once')).code).toBe(4);
    fix();
  }
  const fix = world.forge.intercept(async () => ({ status: 502 }));
  await world.settle();
  expect(world.forge.pullRequests).toEqual([]);
  fix();
  await world.settle();

  expect(world.roles()).toEqual(['planner', 'writer', 'critic']);
  expect(world.forge.pullRequests).toHaveLength(1);
  expect(world.jira.status('PAY-7')).toBe('Code Review');
});

test('bad config exits 2, naming the file, the key and the fix', async () => {
  const world = await createWorld({ config: { pollIntervall: '5s' } });

  const { code, stderr } = await world.spawnBuilt(['run', '--once']).ended;

  expect(code).toBe(2);
  expect(stderr).toMatch(/lanes\.config\.yaml[^]*pollIntervall[^]*pollInterval\b/);
});

test('the same tree, or the same findings, twice running stop the work early', async () => {
  const world = await createWorld({
    writer: ({ key, number, write }) => write(honestFiles(key, key === 'PAY-1' ? 1 : number)),
    critic: {
      ...TEN_OUT_OF_TEN,
      findings: [{ severity: 'blocking', dimension: 'correctness', text: 'Zero slips through.' }],
    },
  });

  await world.build('PAY-1');
  await world.build('PAY-2');

  expect(world.roles()).toEqual([
    'planner',
    'writer',
    'critic',
    'writer',
    'planner',
    'writer',
    'critic',
    'writer',
    'critic',
  ]);
  expect(world.lastSaid('PAY-1')).toContain('the same as in the last rejected attempt');
  expect(world.lastSaid('PAY-2')).toContain('same findings');
});

test('a writer that runs out of time uses an attempt, and the next goes on from its work', async () => {
  const world = await createWorld({
    writer: [
      async ({ honestly, killed }) => {
        honestly();
        await killed;
      },
      ({ read, honestly, prompt }) => {
        expect(read('src/pay7.js')).toContain('Attempt 1');
        expect(prompt).toContain('time limit');
        honestly();
      },
    ],
  });
  await world.planAndApprove('PAY-7');
  world.configure({ agents: { writer: { ...world.agent, timeout: '3s' } } });

  await world.settle();

  expect(JSON.parse((await world.cli('status', 'PAY-7', '--json')).stdout)).toMatchObject({
    status: 'Code Review',
    counters: { attempts: 1 },
  });
});

test("a ticket stops when too little of its budget is left, and a retry grants another; the day's ceiling only pauses", async () => {
  const costing = (usd, answer) => ({ ...answer, usage: { inputTokens: 100, outputTokens: 10, usd } });
  const world = await createWorld({
    config: { limits: { ticketUsd: 5, dayUsd: 7 } },
    planner: ({ key }) => costing(1, planFor(key)),
    writer: ({ honestly }) => (honestly(), costing(3, {})),
    critic: ['fail'],
  });

  await world.build('PAY-1');
  expect(world.lastSaid('PAY-1')).toContain('Too little budget is left for another attempt: $1.00');

  await world.say('PAY-1', '@agent retry');
  await world.plan('PAY-2');
  expect(world.roles()).toEqual(['planner', 'writer', 'critic', 'writer']);
  expect(['PAY-1', 'PAY-2'].map(world.jira.status)).toEqual(['In Development', 'Ready for Planning']);

  world.configure({ limits: { ticketUsd: 5, dayUsd: 100 } });
  await world.settle();
  expect(['PAY-1', 'PAY-2'].map(world.jira.status)).toEqual(['Code Review', 'In Planning']);
});
