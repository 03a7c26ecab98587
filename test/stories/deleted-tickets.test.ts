import { expect, test } from 'vitest';
import { createWorld, TEN_OUT_OF_TEN, until } from '../support/world/index.ts';

const NOT_FOUND = { status: 404, body: { errorMessages: ['Issue does not exist.'] } };
const NOTHING_FOUND = { status: 200, body: { issues: [], isLast: true } };

/** A pull request needs nobody while it may still get checks. */
const NO_CHECKS = { limits: { checksGrace: '1ms' } };

async function needingAPerson(world) {
  const { tickets } = JSON.parse((await world.cli('status', '--json')).stdout);
  return tickets
    .filter(({ needsPerson }) => needsPerson)
    .map(({ key }) => key)
    .toSorted((a, b) => a.localeCompare(b));
}

/** As when the account loses the right to browse the project. Returns what gives it back. */
const hideAll = (world) =>
  world.jira.intercept(({ path }) => {
    if (path.includes('/search/jql')) return NOTHING_FOUND;
    return path.includes('/issue/') ? NOT_FOUND : undefined;
  });

test('deleted tickets need nobody after the next full search, even during a pause', async () => {
  const world = await createWorld({
    config: NO_CHECKS,
    critic: ({ key }) => ({ ...TEN_OUT_OF_TEN, ...(key === 'PAY-2' && { escalate: 'It makes no sense.' }) }),
  });
  await world.build('PAY-1');
  await world.build('PAY-2', { epic: 'PAY-200' });
  for (const key of ['PAY-3', 'PAY-4', 'PAY-5']) world.file(key);
  await world.settle();
  expect(await needingAPerson(world)).toEqual(['PAY-1', 'PAY-2', 'PAY-3', 'PAY-4', 'PAY-5']);

  for (const key of ['PAY-1', 'PAY-2', 'PAY-3']) world.jira.remove(key);
  await world.settle();
  expect(await needingAPerson(world)).toEqual(['PAY-4', 'PAY-5']);
  expect((await world.cli('status')).stdout).not.toMatch(/PAY-[123]/);
  expect((await world.cli('status', 'PAY-3')).stdout).toMatch(/^In Planning\. .*has been deleted/m);

  const reads = () => world.jira.requests.filter(({ path }) => path.includes('/issue/')).length;
  const before = [reads(), world.forge.requests.length];
  await world.settle();
  expect([reads(), world.forge.requests.length]).toEqual(before);

  world.jira.remove('PAY-4');
  await world.cli('pause');
  world.configure({ http: { port: 0 } });
  const daemon = world.start(['run']);
  const url = await until(() => /http:\/\/127\.0\.0\.1:\d+(?=\/)/.exec(daemon.output.stderr)?.[0]);
  const get = async (path) => (await fetch(url + path)).text();
  await until(() => daemon.output.stderr.includes('has been deleted'));
  expect(await get('/metrics')).toMatch(/state="needs_person"} 1\n[^]*state="resting"} 0\n/);
  expect(await get('/')).toContain('PAY-5');
});

test('a ticket that left the query is unharmed, is read ever more rarely, and is dropped once deleted', async () => {
  const world = await createWorld({ config: { tracker: { jql: 'project = PAY AND type = Task' } } });
  await world.plan('PAY-7');
  world.jira.edit('PAY-7', { type: 'Bug' });
  const reads = () => world.jira.requests.filter(({ path }) => path.endsWith('/issue/10001')).length;
  const [before, writes, story] = [reads(), world.writes().length, await world.cli('status', 'PAY-7')];

  for (let searches = 0; searches < 7; searches++) await world.settle();
  expect(reads() - before).toBe(3);
  expect(world.writes()).toHaveLength(writes);
  expect(await world.cli('status', 'PAY-7')).toEqual(story);

  world.jira.remove('PAY-7');
  await world.settle();
  expect(await needingAPerson(world)).toEqual([]);
});

test('a search that omits a ticket, is cut short or is signed out drops nothing', async () => {
  const world = await createWorld({ jira: { pageSize: 1 } });
  for (const key of ['PAY-1', 'PAY-2']) world.file(key);
  await world.settle();
  const mishaps = [
    ({ path }) => (path.includes('/search/jql') ? NOTHING_FOUND : undefined),
    ({ body }) => (body?.nextPageToken ? { status: 400, body: {} } : undefined),
    ({ body }) =>
      body?.nextPageToken
        ? { status: 200, body: { issues: [], nextPageToken: body.nextPageToken } }
        : undefined,
    // The sign-out comes after the search's first page, and has no header to show for it.
    (() => {
      let isOut = false;
      return ({ path, body }) => {
        isOut ||= !!body?.nextPageToken;
        if (!isOut) return undefined;
        if (path.includes('/search')) return NOTHING_FOUND;
        return path.endsWith('/myself') ? { status: 401, body: {} } : NOT_FOUND;
      };
    })(),
  ];

  for (const mishap of mishaps) {
    const fix = world.jira.intercept(mishap);
    await world.cli('run', '--once');
    fix();
    expect(await needingAPerson(world)).toEqual(['PAY-1', 'PAY-2']);
    await world.settle();
  }
});

test('tickets that can be read again go on from where they were, with no agent call', async () => {
  const world = await createWorld({ config: NO_CHECKS });
  await world.build('PAY-1');
  await world.plan('PAY-2');
  const [calls, writes] = [world.calls().length, world.writes().length];

  const show = hideAll(world);
  await world.settle();
  expect(await needingAPerson(world)).toEqual([]);

  show();
  await world.settle();
  expect(await needingAPerson(world)).toEqual(['PAY-1', 'PAY-2']);
  expect(world.writes()).toHaveLength(writes);
  world.forge.merge(1);
  await world.settle();
  expect(world.jira.status('PAY-1')).toBe('Done');
  expect(world.calls()).toHaveLength(calls);
});

test('a ticket that is hidden while the critic runs is finished once it shows again', async () => {
  let show;
  const world = await createWorld({ critic: () => ((show = hideAll(world)), TEN_OUT_OF_TEN) });
  await world.build('PAY-7');
  expect(world.origin.branches()).toEqual(['main']);

  show();
  await world.settle();

  expect(world.forge.pullRequests).toHaveLength(1);
  expect(world.roles()).toEqual(['planner', 'writer', 'critic']);
});
