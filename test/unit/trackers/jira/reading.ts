import { describe, expect, test } from 'vitest';
import {
  changedWithin,
  projectsOf,
  requiredLabels,
  userQueryOf,
} from '../../../../src/adapters/trackers/jira/jql.ts';
import { jiraWorld, keysFound, onFirst, SAM, searchResults } from '../support.ts';

const LONG_AGO = Date.UTC(2020, 0);

test.each([
  ['a = 1 OR b = 2 order\n by Rank', '(a = 1 OR b = 2)'],
  ['summary ~ "order by \\" date" ORDER BY Rank', '(summary ~ "order by \\" date")'],
  ["summary ~ 'order by' AND labels = reorder", "(summary ~ 'order by' AND labels = reorder)"],
])('the query %j is scoped', (jql, scope) => {
  expect(changedWithin(userQueryOf(jql), 61_000)).toBe(`${scope} AND updated >= -2m ORDER BY created ASC`);
});

test('a query is read for its projects and the labels that it insists on', () => {
  expect(projectsOf('project in (PAY, "OPS") AND summary ~ "project = X"')).toEqual(['PAY', 'OPS']);
  expect(requiredLabels('project = PAY AND labels = "agent" AND status not in (Done)')).toEqual(['agent']);
  expect(requiredLabels('project = PAY OR labels = agent')).toEqual([]);
  expect(requiredLabels('NOT labels = agent')).toEqual([]);
  expect(() => userQueryOf('ORDER BY Rank')).toThrow(/only sorts/);
});

describe.each(['cloud', 'datacenter'])('on %s', (deployment) => {
  const world = (options) => jiraWorld({ deployment, ...options });

  test('a query pasted from a board is paged, and our conditions bind both sides of its OR', async () => {
    const { jira, tracker } = await world({
      pageSize: 2,
      config: { jql: 'project = PAY OR labels = x ORDER BY Rank ASC' },
    });
    jira.create({ key: 'PAY-1', updatedAt: LONG_AGO });
    jira.create({ key: 'OPS-1', labels: ['x'] });
    jira.create({ key: 'OPS-2' });
    jira.create({ key: 'PAY-2' });

    expect(jira.requests).toEqual([]);
    expect(await keysFound(tracker)).toEqual(['PAY-1', 'OPS-1', 'PAY-2']);
    jira.requests.length = 0;
    expect(await keysFound(tracker, 60_000)).toEqual(['OPS-1', 'PAY-2']);
    expect(jira.requests).toHaveLength(1);
    expect(await tracker.matchesQuery(await tracker.read('OPS-2'))).toBe(false);
  });

  test('a sighting tells people’s own tickets from those that passed through our door', async () => {
    const { jira, tracker } = await world();
    jira.move(jira.create(), 'Code Review');
    jira.move(jira.create({ status: 'Ready for Planning' }), 'In Planning');

    expect(await searchResults(tracker)).toMatchObject([
      { status: 'codeReview', mayHaveBeenReady: false, hasRecord: false },
      { status: 'inPlanning', mayHaveBeenReady: true },
    ]);
  });

  test('a long life is read whole and in order', async () => {
    const { jira, tracker } = await world({ pageSize: 9 });
    const key = jira.create();
    const numbers = Array.from({ length: 110 }, (_, index) => String(index));
    jira.move(key, 'Plan Approved', SAM);
    for (const number of numbers) {
      jira.comment(key, number);
      jira.edit(key, { summary: number });
    }
    jira.move(key, 'Cancelled');

    const ticket = await tracker.read(key);

    expect(ticket.comments.map(({ body }) => body)).toEqual(numbers);
    expect(ticket.moves).toMatchObject([
      { to: 'planApproved', author: SAM },
      { to: null, toName: 'Cancelled' },
    ]);
    const [result] = await searchResults(tracker);
    expect(result.revision).toBe(ticket.revision);
    if (deployment === 'cloud') expect(result).toMatchObject({ comments: null, mayHaveBeenReady: true });
  });

  test('epics, blockers and priorities', async () => {
    const { jira, tracker } = await world();
    const story = jira.create({ epic: 'PAY-100', priority: 'Highest' });
    const subtask = jira.create({ parent: story, priority: 'Blocker' });
    for (const status of ['In Testing', 'Cancelled']) jira.block(jira.create({ status }), subtask);
    jira.block(subtask, story);

    const ticket = await tracker.read(subtask);

    expect(ticket).toMatchObject({ epic: 'PAY-100', blockers: [{ done: false }, { done: true }] });
    expect(ticket.priority).toBeLessThan((await tracker.read(story)).priority);
    expect((await tracker.read(jira.create({ parent: jira.create() }))).epic).toBeNull();
  });

  test('a person who quotes or pastes our comment is not us', async () => {
    const { jira, tracker } = await world();
    const ticket = await tracker.read(jira.create());
    await tracker.ensureComment(ticket, { marker: 'stop/1', body: 'Reply @critic' });
    jira.comment(ticket.key, '> Reply @critic\n>\n> Lanekeeper ref: stop/1');
    jira.comment(ticket.key, '@agent retry\n\nReply @critic\n\nLanekeeper ref: stop/1');

    for (const { comments } of [await tracker.read(ticket.key), ...(await searchResults(tracker))]) {
      expect(comments.map(({ marker }) => marker)).toEqual(['stop/1', null, null]);
    }
  });
});

test('a ticket moved to another project keeps its id', async () => {
  const { jira, tracker } = await jiraWorld({ config: { jql: 'project in (PAY, OPS)' } });
  const before = await tracker.read(jira.create({ key: 'PAY-1' }));

  jira.rename('PAY-1', 'OPS-7');

  expect(await tracker.read(before.id)).toMatchObject({
    id: before.id,
    key: 'OPS-7',
    url: `${jira.url}/browse/OPS-7`,
  });
  expect(await tracker.matchesQuery(before)).toBe(true);
});

test('a scoped token’s tickets link to the site, not the gateway', async () => {
  const { jira, tracker } = await jiraWorld({ scoped: true });

  expect((await tracker.read(jira.create())).url).toBe(`${new URL(jira.url).origin}/browse/PAY-1`);
});

test('statuses are found by id, by any letter case, and by their name before translation', async () => {
  const { jira, tracker } = await jiraWorld({
    statuses: ['Offen', { name: 'Bereit', untranslatedName: 'Ready for Planning' }, 'Planung', 'Genehmigt'],
    config: { statuses: { inPlanning: 3002, planApproved: 'gEnEhMiGt' } },
  });
  for (const status of ['Offen', 'Bereit', 'Planung', 'Genehmigt']) jira.create({ status });

  expect((await searchResults(tracker)).map(({ status }) => status)).toEqual([
    null,
    'readyForPlanning',
    'inPlanning',
    'planApproved',
  ]);
  expect(tracker.statusName('inPlanning')).toBe('Planung');
});

test('apps and customers are told from people, and a configured account is the critic', async () => {
  const { jira, tracker } = await jiraWorld({ config: { mentions: { critic: 'c1' } } });
  const key = jira.create();
  for (const type of ['atlassian', 'app', 'customer'])
    jira.comment(key, { wiki: '[~accountid:c1]' }, { ...SAM, type });

  const { comments } = await tracker.read(key);

  expect(comments.map(({ author, body }) => `${author.kind} ${body}`)).toEqual([
    'person @critic',
    'app @critic',
    'customer @critic',
  ]);
});

test('a comment made in the middle of a read is not lost behind its revision', async () => {
  const { jira, tracker } = await jiraWorld();
  const key = jira.create();
  const commentsServed = new Promise((resolve) =>
    onFirst(jira, /GET .*comment$/, async (_request, proceed) => resolve(await proceed())),
  );
  onFirst(jira, /GET .*PAY-1$/, async () => {
    await commentsServed;
    jira.comment(key, '@critic');
  });

  expect((await tracker.read(key)).comments).toMatchObject([{ body: '@critic' }]);
});

test('a lagging index does not put a new ticket out of scope', async () => {
  const { jira, tracker } = await jiraWorld({ searchLagMs: Infinity });
  const ticket = await tracker.read(jira.create());

  expect(await keysFound(tracker)).toEqual([]);
  expect(await tracker.matchesQuery(ticket)).toBe(true);
});

test('a page that repeats for ever ends the search, with each ticket once', async () => {
  const { jira, tracker } = await jiraWorld();
  jira.create();
  jira.intercept(async ({ path, body }, proceed) => {
    if (!path.endsWith('/search/jql')) return undefined;
    delete body.nextPageToken;
    return { status: 200, body: { issues: (await proceed()).body.issues, nextPageToken: 'again' } };
  });

  expect(await keysFound(tracker)).toEqual(['PAY-1']);
});

test('a server with no look-ups, that embeds nothing in an issue, still works', async () => {
  const { jira, tracker } = await jiraWorld();
  const key = jira.create({ priority: 'High' });
  jira.move(key, 'Ready for Planning', SAM);
  jira.comment(key, 'Hello');
  jira.setProperty(key, { stage: 'plan' });
  jira.intercept(async ({ path }, proceed) => {
    if (!/\/(issue|search)\//.test(path) || path.includes('priority')) return { status: 404 };
    const reply = await proceed();
    for (const issue of reply.body?.issues ?? (reply.body?.fields ? [reply.body] : [])) {
      issue.changelog = issue.properties = issue.fields.comment = undefined;
    }
    return reply;
  });

  const ticket = await tracker.read(key);

  expect(ticket).toMatchObject({
    priority: 1,
    record: { stage: 'plan' },
    moves: [{ author: SAM }],
    comments: [{ body: 'Hello' }],
  });
  expect(await searchResults(tracker)).toMatchObject([
    { revision: ticket.revision, comments: null, mayHaveBeenReady: true },
  ]);
  expect(await tracker.ensureStatus(ticket, 'inPlanning')).toBe('there');
  expect((await tracker.diagnose()).filter(({ level }) => level === 'failure')).toEqual([]);
});
