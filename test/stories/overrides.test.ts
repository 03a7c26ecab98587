import { expect, test } from 'vitest';
import { FACTORY_ROLES } from '../support/world/factory.ts';
import { createWorld, honestFiles, planFor, rejecting } from '../support/world/index.ts';

const ONE_ATTEMPT = { limits: { attempts: 1 } };
const alsoWrites =
  (files) =>
  ({ key, write }) =>
    write({ ...honestFiles(key), ...files });
const STRAY = { 'src/stray.js': 'exports.stray = 1;\n' };
const stopsAndHangs = (world) => (call) => (world().jira.comment(call.key, '@agent stop'), call.killed);

test('an override of the scope guard waives only that, and every later gate still runs', async () => {
  const world = await createWorld({ config: ONE_ATTEMPT, writer: alsoWrites(STRAY), critic: ['fail'] });
  await world.build('PAY-7');
  expect(world.calls('critic')).toEqual([]);

  await world.say('PAY-7', '@agent override the extra file is fine');
  expect(world.jira.status('PAY-7')).toBe('Escalated');
  expect(world.lastSaid('PAY-7')).toContain('Fault number 1');
  expect((await world.cli('status', 'PAY-7')).stdout).toMatch(
    /guards +waived +.*the extra file is fine[^]*proof +passed[^]*critic +failed[^]*suite +not run/,
  );

  await world.say('PAY-7', '@agent override and the critic is wrong');
  expect(world.roles()).toEqual(['planner', 'writer', 'critic']);
  expect(world.forge.pullRequests[0].body).toMatch(
    /guards: waived.*the extra file is fine[^]*proof: passed[^]*critic: waived.*the critic is wrong/,
  );
  expect(world.forge.gate(world.origin.tip('PAY-100-api'))).toBe('success');
});

test('tests that prove nothing are still stopped after the scope guard is overridden', async () => {
  const idle = {
    'test/pay7.test.js': "test('adds', () => require('node:assert').equal(1 + [1].length, 2));\n",
  };
  const world = await createWorld({ config: ONE_ATTEMPT, writer: alsoWrites({ ...STRAY, ...idle }) });
  await world.build('PAY-7');

  await world.say('PAY-7', '@agent override the extra file is fine');

  expect(world.lastSaid('PAY-7')).toContain('also pass without the change');
  expect(world.forge.pullRequests).toEqual([]);
});

test('a finding that appears after the override is not waived by it', async () => {
  const world = await createWorld({ config: ONE_ATTEMPT, writer: alsoWrites(STRAY) });
  await world.build('PAY-7');

  world.configure({}, { protect: ['src/pay7.js'] });
  await world.say('PAY-7', '@agent override the extra file is fine');

  expect(world.lastSaid('PAY-7')).toMatch(/1 problem \(protected\)/);
  expect(world.forge.pullRequests).toEqual([]);
});

test('findings that do not fit in the comment are attached before they can be waived', async () => {
  const strays = Array.from({ length: 12 }, (_, index) => [`src/stray${index}.js`, '// Stray\n']);
  const world = await createWorld({ config: ONE_ATTEMPT, writer: alsoWrites(Object.fromEntries(strays)) });

  await world.build('PAY-7');

  const [, name] = /all of them are in (\S+\.md)/.exec(world.lastSaid('PAY-7'));
  for (const [path] of strays) expect(world.attachment('PAY-7', name)).toContain(path);
});

test('after a stop in the middle of the review there is nothing to override', async () => {
  const world = await createWorld({ critic: [stopsAndHangs(() => world)] });
  await world.build('PAY-7');
  expect(world.lastSaid('PAY-7')).not.toContain('override');

  await world.say('PAY-7', '@agent override ship it');

  expect(world.lastSaid('PAY-7')).toContain('nothing to override');
  expect(world.jira.status('PAY-7')).toBe('Escalated');
  expect(world.forge.pullRequests).toEqual([]);
});

test('a failed command cannot be overridden', async () => {
  const world = await createWorld({
    config: ONE_ATTEMPT,
    writer: alsoWrites({ 'src/pay7.js': 'exports.pay7 = () => true;\n' }),
  });
  await world.build('PAY-7');

  await world.say('PAY-7', '@agent override the test is wrong');

  expect(world.lastSaid('PAY-7')).toContain('nothing to override');
});

test('an override that is typed before the findings are posted is refused', async () => {
  const world = await createWorld({
    config: ONE_ATTEMPT,
    critic: ({ key }) => (
      world.jira.comment(key, '@agent override whatever it says'),
      rejecting('It leaks.')
    ),
  });

  await world.build('PAY-7');

  expect(world.said('PAY-7').join()).toContain('came before the findings');
  expect(world.jira.status('PAY-7')).toBe('Escalated');
  expect(world.forge.pullRequests).toEqual([]);
});

test('a critic that could not answer can be waived, the panel still sits, and `@critic` asks it again', async () => {
  const world = await createWorld({ lane: { highRisk: ['src/**'] }, critic: ['', '', ''] });
  await world.build('PAY-7');

  await world.say('PAY-7', '@agent override reviewed by hand');
  expect(world.roles()).toContain('reviewer:security');
  expect(world.forge.pullRequests[0].body).toMatch(/critic: waived[^]*panel: passed/);

  await world.say('PAY-7', '@critic');
  expect(world.calls('critic')).toHaveLength(4);
  expect(world.forge.pullRequests[0].body).toContain('critic: passed');
});

test('when one reviewer gives no answer, what the others found is shown with the stop', async () => {
  const world = await createWorld({
    ...FACTORY_ROLES,
    config: { flow: 'factory' },
    'reviewer:code': '',
    'reviewer:tests': { findings: [{ severity: 'blocking', text: 'Zero is never tested.' }] },
  });

  await world.plan('PAY-7');

  expect(world.lastSaid('PAY-7')).toMatch(/code reviewer gave no usable answer[^]*Zero is never tested/);
});

test('an override does not outlive the plan that it was given under', async () => {
  const world = await createWorld({
    config: ONE_ATTEMPT,
    planner: ({ key, number }) => planFor(key, { approach: `Approach ${number}.` }),
    writer: alsoWrites({}),
    critic: 'fail',
  });
  await world.build('PAY-7');
  await world.say('PAY-7', '@agent override good enough for this wording');

  world.jira.edit('PAY-7', {
    description: 'Refunds also need a reason.\n\n## Acceptance criteria\n\n- A reason is required',
  });
  world.jira.move('PAY-7', 'Ready for Planning');
  await world.settle();
  await world.say('PAY-7', '@agent approve');

  expect(world.calls('critic')).toHaveLength(2);
  expect(world.jira.status('PAY-7')).toBe('Escalated');
});

test("a retry straight after the factory's approval keeps it, unless it sends the work back", async () => {
  const world = await createWorld({ ...FACTORY_ROLES, config: { flow: 'factory' } });
  await world.plan('PAY-1', { epic: 'PAY-100' });
  await world.plan('PAY-2', { epic: 'PAY-200' });

  for (const key of ['PAY-1', 'PAY-2']) world.jira.comment(key, '@agent approve');
  world.jira.comment('PAY-1', '@agent retry');
  await world.say('PAY-2', '@agent retry name the limit');

  expect(world.origin.branches()).toEqual(['PAY-100-api', 'main']);
  expect(world.said('PAY-2').join()).toContain('This takes back the approval');
  expect(world.lastSaid('PAY-2')).toContain('needs your approval');
});

test.each(['@agent retry name the limit', '@critic'])(
  '`%s` straight after the approval of a plan skips neither its check nor its blockers',
  async (command) => {
    const world = await createWorld();
    world.file('PAY-6', { status: 'In Development' });
    await world.plan('PAY-7');
    world.jira.block('PAY-6', 'PAY-7');

    world.jira.comment('PAY-7', '@agent approve');
    await world.say('PAY-7', command);
    expect(world.calls('writer')).toEqual([]);

    world.jira.move('PAY-6', 'Done');
    await world.settle();
    expect(world.jira.status('PAY-7')).toBe('Code Review');
    expect(world.calls('writer')[0].prompt.includes('name the limit')).toBe(command !== '@critic');
  },
);
