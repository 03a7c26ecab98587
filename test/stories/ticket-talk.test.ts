import { expect, test } from 'vitest';
import { createWorld, honestFiles } from '../support/world/index.ts';

test("the planner's questions wait in planning, and any reply is the answer, for every role", async () => {
  const world = await createWorld({ planner: [{ questions: ['Is zero allowed?', 'Which currency?'] }] });
  await world.plan('PAY-7');
  expect(world.lastSaid('PAY-7')).toMatch(/1\. Is zero allowed\?\s+2\. Which currency\?/);
  await world.settle();
  expect([world.jira.status('PAY-7'), world.roles()]).toEqual(['In Planning', ['planner']]);

  await world.say('PAY-7', 'OK');
  await world.say('PAY-7', '@agent approve');

  expect(world.roles()).toEqual(['planner', 'planner', 'writer', 'critic']);
  for (const { prompt } of world.calls().slice(1))
    expect(prompt).toMatch(/Is zero allowed\?[^]*name="answer by Dana Developer">\nOK/);
});

test('questions survive the loss of the state folder, and an approval does not skip them', async () => {
  const world = await createWorld({ planner: { questions: ['Is zero allowed?'] } });
  await world.plan('PAY-7');
  world.loseState();
  await world.settle();
  expect(world.said('PAY-7')).toHaveLength(1);

  await world.say('PAY-7', '@agent approve');

  expect(world.calls('writer')).toEqual([]);
  expect(world.jira.status('PAY-7')).toBe('In Planning');
});

test('a ticket that is a question gets an answer, and can still become a change', async () => {
  const world = await createWorld({ planner: [{ answer: 'Yes.\n\nSee `src/total.js`.' }] });
  await world.plan('PAY-7', { description: 'Does total handle an empty list?' });

  expect(world.said('PAY-7')).toEqual([
    expect.stringMatching(/^\*\*Answer\*\*\n\nYes\.\n\nSee `src\/total\.js`\./),
  ]);
  expect([world.jira.status('PAY-7'), world.attached('PAY-7')]).toEqual(['In Planning', []]);

  world.jira.edit('PAY-7', { description: 'Then refuse it.\n\n## Acceptance criteria\n\n- It throws' });
  await world.settle();
  expect(world.attached('PAY-7')).toEqual(['PAY-7-plan-v1.md']);
});

test.for([
  { status: 'Escalated', critic: ['fail'] },
  { status: 'Code Review', critic: [] },
])(
  'advice on a ticket in $status gets one reply, and is kept for the next round',
  async ({ status, critic }) => {
    const world = await createWorld({ config: { limits: { attempts: 1 } }, critic });
    await world.build('PAY-7');
    const before = world.said('PAY-7').length;

    await world.say('PAY-7', 'Use the helper in total.js.');
    await world.say('PAY-7', 'And keep it short.');

    expect(world.said('PAY-7').slice(before)).toEqual([expect.stringMatching(/next round.*`@agent retry`/)]);
    expect([world.jira.status('PAY-7'), world.calls().length]).toEqual([status, 3]);

    await world.say('PAY-7', '@agent retry');
    expect(world.roles().slice(3)).toEqual(['writer', 'critic']);
    for (const { prompt } of world.calls().slice(3))
      expect(prompt).toMatch(/Use the helper[^]*keep it short/);
  },
);

test('"LGTM, go ahead" gets one line on how to approve, calls no planner and approves nothing', async () => {
  const world = await createWorld();
  await world.plan('PAY-7');

  await world.say('PAY-7', 'LGTM, go ahead');
  await world.say('PAY-7', '👍');

  expect(world.said('PAY-7').slice(1)).toEqual([
    expect.stringMatching(/^Nothing is approved yet.*`@agent approve`\.$/),
  ]);
  expect([world.jira.status('PAY-7'), world.roles()]).toEqual(['In Planning', ['planner']]);
});

test.for([
  { reach: 'plan', status: 'In Planning' },
  { reach: 'build', status: 'Code Review' },
])('a stop in $status offers only `@agent resume`, which goes on from there', async ({ reach, status }) => {
  const world = await createWorld();
  await world[reach]('PAY-7');
  const calls = world.roles();

  await world.say('PAY-7', '@agent stop');
  expect(world.lastSaid('PAY-7')).toContain('`@agent resume`');
  expect(world.lastSaid('PAY-7')).not.toMatch(/push|override|waive/i);

  await world.say('PAY-7', '@agent resume');
  expect([world.jira.status('PAY-7'), world.roles()]).toEqual([status, calls]);
});

test('a reason of several paragraphs stays in one piece', async () => {
  const blocked = 'The ticket says cents.\n\nThe code says euros.\n\nSomeone must choose.';
  const world = await createWorld({ writer: { blocked } });
  await world.build('PAY-7');

  expect(world.lastSaid('PAY-7')).toContain(blocked);
});

test('a failed command is shown without colour, by its failing test', async () => {
  const world = await createWorld({
    config: { limits: { attempts: 1 } },
    files: {
      'noisy.js': String.raw`const passing = (from) => { for (let n = from; n < from + 900; n++) console.log('\x1b[32m✓\x1b[0m case ' + n); };
        passing(0);
        if (require('node:fs').existsSync('src/pay7.js')) { console.log('\x1b[31m✗ refund rounds\x1b[0m\n  expected 2, got 3'); process.exitCode = 1; }
        passing(900);`,
    },
    lane: { commands: { test: 'node noisy.js' } },
    writer: ({ write }) => write(honestFiles('PAY-7')),
  });
  await world.build('PAY-7');

  expect(world.lastSaid('PAY-7')).toMatch(/✗ refund rounds\n {2}expected 2, got 3/);
  expect(world.lastSaid('PAY-7')).not.toMatch(/\[3\dm|case 1\b/);
});
