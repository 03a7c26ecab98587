import { expect, test } from 'vitest';
import { createWorld, TEN_OUT_OF_TEN, until } from '../support/world/index.ts';

const STORIES = { tracker: { jql: 'project = PAY AND type = Story' } };
const STORY = { type: 'Story' };
const NOTHING_FOUND = { status: 200, body: { issues: [], isLast: true } };

/** Runs `act` at the landing's own look for a pull request, which comes after every gate. */
function justBeforeThePush(world, act) {
  world.origin.push('PAY-100-api', { 'docs/notes.md': 'Notes\n' }, 'Start the epic');
  const remove = world.forge.intercept(async ({ path }) => {
    if (!path.endsWith('/pulls') || world.jira.status('PAY-7') !== 'Code Review') return;
    remove();
    act();
  });
}

test('a ticket whose type leaves the query while the writer runs is left alone until it is back', async () => {
  const world = await createWorld({
    config: STORIES,
    writer: [({ key, honestly }) => (world.jira.edit(key, { type: 'Bug' }), honestly())],
  });
  await world.build('PAY-7', STORY);
  await world.settle();
  expect(world.origin.branches()).toEqual(['main']);
  expect(world.roles()).toEqual(['planner', 'writer']);
  expect((await world.cli('status')).stdout).toContain("no longer matches the tracker's query");

  world.jira.edit('PAY-7', STORY);
  await world.settle();
  expect(world.forge.pullRequests).toHaveLength(1);
  expect(world.roles()).toEqual(['planner', 'writer', 'critic']);
});

test('a ticket that leaves the query with no change of its own, as when a sprint ends, is not pushed', async () => {
  const world = await createWorld();
  await world.planAndApprove('PAY-7');
  let comeBack;
  justBeforeThePush(world, () => {
    comeBack = world.jira.intercept(({ path }) => (path.includes('/search') ? NOTHING_FOUND : undefined));
  });
  await world.settle();
  expect(world.origin.subjects('PAY-100-api')).toEqual(['Start the epic']);

  comeBack();
  await world.settle();
  expect(world.forge.pullRequests).toHaveLength(1);
  expect(world.roles()).toEqual(['planner', 'writer', 'critic']);
});

test.each(['cloud', 'datacenter'])(
  'a lagging search on %s does not vouch for an edited ticket',
  async (deployment) => {
    const world = await createWorld({ config: STORIES, jira: { deployment } });
    await world.planAndApprove('PAY-7', STORY);
    justBeforeThePush(world, () => {
      world.jira.lagSearch(3_600_000);
      world.jira.edit('PAY-7', { type: 'Bug' });
    });

    await world.settle();
    await world.settle();

    expect(world.origin.subjects('PAY-100-api')).toEqual(['Start the epic']);
    expect(world.jira.status('PAY-7')).toBe('Code Review');
  },
);

test('a search that lags only our own writes holds up no push', async () => {
  const world = await createWorld({
    jira: { deployment: 'datacenter' },
    writer: ({ honestly }) => (world.jira.lagSearch(3_600_000), honestly()),
  });

  await world.build('PAY-7');

  expect(world.forge.pullRequests).toHaveLength(1);
});

test('an escalation waits for a lagging search, and then pushes its branch', async () => {
  const world = await createWorld({
    config: STORIES,
    jira: { deployment: 'datacenter' },
    critic({ key }) {
      world.jira.lagSearch(3_600_000);
      world.jira.edit(key, { type: 'Bug' });
      return { ...TEN_OUT_OF_TEN, escalate: 'The ticket contradicts itself.' };
    },
  });
  await world.build('PAY-7', STORY);
  expect(world.origin.branches()).toEqual(['main']);
  expect(world.attached('PAY-7').join()).not.toContain('.patch');

  world.jira.lagSearch(0);
  world.jira.edit('PAY-7', STORY);
  await world.settle();
  expect(world.origin.branches()).toEqual(['lanekeeper/PAY-7', 'main']);
  expect(world.jira.status('PAY-7')).toBe('Escalated');
});

test('a ticket that leaves the query once it has landed gets no pull request', async () => {
  const world = await createWorld({ config: STORIES });
  await world.planAndApprove('PAY-7', STORY);
  const remove = world.forge.intercept(async () => {
    if (!world.origin.branches().includes('PAY-100-api')) return;
    remove();
    world.jira.edit('PAY-7', { type: 'Bug' });
  });

  await world.settle();

  expect(world.origin.branches()).toContain('PAY-100-api');
  expect(world.forge.pullRequests).toEqual([]);
});

test('a running ticket that cannot be read fails no poll, and its stop is heeded once it can be', async () => {
  let fix;
  const world = await createWorld({
    config: { pollInterval: '50ms' },
    async writer({ key, killed }) {
      fix = world.jira.intercept(({ path }) =>
        /\/issue\/(10001|PAY-7)$/.test(path) ? { status: 500, body: {} } : undefined,
      );
      world.jira.comment(key, '@agent stop');
      world.file('PAY-8');
      await killed;
    },
  });
  await world.planAndApprove('PAY-7');

  const daemon = world.start(['run']);
  await until(() => world.calls('planner').length === 2 || daemon.output.stderr.includes('poll failed'));
  await until(() => /poll failed|could not read a changed ticket/.test(daemon.output.stderr));
  expect(daemon.output.stderr).not.toContain('poll failed');

  fix();
  await until(() => world.jira.status('PAY-7') === 'Escalated');
  expect(world.lastSaid('PAY-7')).toContain('asked for a stop');
});

test('a running ticket that is slow to read holds up no other', async () => {
  let answer;
  const answered = new Promise((resolve) => (answer = resolve));
  let slowReads = 0;
  const world = await createWorld({
    config: { pollInterval: '50ms' },
    async writer({ key, killed }) {
      world.jira.intercept(async ({ path }) => {
        if (!path.endsWith('/issue/10001')) return;
        if (++slowReads === 1) world.file('PAY-8');
        await answered;
      });
      world.jira.comment(key, 'Any news?');
      await killed;
    },
  });
  await world.planAndApprove('PAY-7');

  world.start(['run']);
  await until(() => world.calls('planner').length === 2 || slowReads > 1);

  expect(slowReads).toBe(1);
  answer();
});

test.each(['cloud', 'datacenter'])(
  'on %s, a ticket that cannot be parsed hides no other',
  async (deployment) => {
    const world = await createWorld({ jira: { deployment, pageSize: 2 } });
    for (const key of ['PAY-1', 'PAY-2', 'PAY-3', 'PAY-4']) world.file(key);
    world.jira.intercept(async ({ path }, proceed) => {
      if (!path.includes('/search')) return;
      for (const { key, fields } of (await proceed()).body.issues ?? []) {
        if (key === 'PAY-1') fields.created = 'last Tuesday';
        if (key === 'PAY-2') delete fields.status;
      }
    });

    const { stderr } = await world.settle();

    expect(['PAY-3', 'PAY-4'].map(world.jira.status)).toEqual(['In Planning', 'In Planning']);
    expect(stderr).toMatch(/PAY-1.*must be a date and time.*passed over/);
  },
);
