import { inspect } from 'node:util';
import { expect, test } from 'vitest';
import { JiraClient } from '../../../../src/adapters/trackers/jira/api/client.ts';
import { TrackerConfig } from '../../../../src/config/tracker.ts';
import { jiraWorld, keysFound, onFirst } from '../support.ts';

const never = () => new Promise(() => {});

test('a token that expires is an authentication error, not an empty board or a lost ticket', async () => {
  const { jira, tracker } = await jiraWorld();
  const ticket = await tracker.read(jira.create());

  jira.revokeToken();

  for (const attempt of [
    () => keysFound(tracker, 60_000),
    () => tracker.read('PAY-1'),
    () => tracker.matchesQuery(ticket),
  ]) {
    const error = await attempt().catch((thrown) => thrown);
    expect(error).toMatchObject({ service: 'tracker', kind: 'auth' });
    expect(inspect(error, { depth: null })).not.toContain(jira.config.token);
  }
});

test('so it is when a proxy strips the header that says so', async () => {
  const { jira, tracker } = await jiraWorld();
  await tracker.read(jira.create());
  jira.intercept(async (_request, proceed) => ({ ...(await proceed()), headers: {} }));

  jira.revokeToken();

  await expect(keysFound(tracker)).rejects.toMatchObject({ kind: 'auth' });
  await expect(tracker.read('PAY-1')).rejects.toMatchObject({ kind: 'auth' });
});

test.each([
  ['an outage', { status: 503 }, 'transient', 3],
  ['a maintenance page', { status: 200, body: '<html>Back soon</html>' }, 'transient', 3],
  ['a sign-in redirect', { status: 302, headers: { location: '/login' } }, 'auth', 1],
  ['a bad request', { status: 400, body: { errorMessages: ['No'] } }, 'permanent', 1],
  ['an answer of the wrong shape', { status: 200, body: {} }, 'permanent', 1],
])('%s is classified, and nothing of it is remembered', async (_name, reply, kind, tries) => {
  const { jira, tracker } = await jiraWorld();
  jira.create();
  const fix = jira.intercept(({ path }) => (path.endsWith('/search/jql') ? reply : undefined));

  await expect(keysFound(tracker)).rejects.toMatchObject({ kind });
  expect(jira.requests.filter(({ method }) => method === 'POST')).toHaveLength(tries);

  fix();
  expect(await keysFound(tracker)).toEqual(['PAY-1']);
});

test('a short rate limit is waited out, and a long one stops every request', async () => {
  const { jira, tracker } = await jiraWorld();
  onFirst(jira, /myself/, () => ({ status: 429, headers: { 'retry-after': '0' } }));
  const ticket = await tracker.read(jira.create());

  onFirst(jira, /search/, () => ({ status: 429, headers: { 'retry-after': '120' } }));
  await expect(keysFound(tracker)).rejects.toMatchObject({ kind: 'transient', retryAfterMs: 120_000 });
  jira.requests.length = 0;

  await expect(tracker.saveRecord(ticket, {})).rejects.toMatchObject({
    kind: 'transient',
    retryAfterMs: expect.any(Number),
  });
  expect(jira.requests).toEqual([]);
});

test('a server that never answers times out', async () => {
  const { jira } = await jiraWorld();
  jira.intercept(never);
  const http = new JiraClient(
    { url: jira.url, authorization: 'none', apiVersion: 3, timeoutMs: 20 },
    new AbortController().signal,
  );

  await expect(http.sendRequest({ url: '/rest/api/3/myself' })).rejects.toMatchObject({
    kind: 'transient',
    message: expect.stringContaining('no answer'),
  });
});

test('stopping ends a request in flight', async () => {
  const stop = new AbortController();
  const { jira, tracker } = await jiraWorld({ signal: stop.signal });
  jira.intercept(() => {
    stop.abort();
    return never();
  });

  await expect(keysFound(tracker)).rejects.toMatchObject({ name: 'AbortError' });
});

test.each([
  [{ url: 'https://acme.atlassian.net' }, 'email'],
  [{ url: 'https://me:secret@jira.example.com' }, 'url'],
  [{ token: 'two\nlines' }, 'token'],
  [{ statuses: { inTesting: 'in development' } }, 'statuses'],
  [{ stageLabels: { done: 'two words' } }, 'stageLabels.done'],
])('the config %j is refused at %s', (values, key) => {
  const { error } = TrackerConfig.safeParse({
    kind: 'jira',
    url: 'https://jira.example.com',
    token: 't',
    jql: 'a = b',
    ...values,
  });

  expect(error.issues.map(({ path }) => path.join('.'))).toEqual([key]);
});
