import { afterEach, expect, onTestFinished, test, vi } from 'vitest';
import { forgeTransport } from '../../../src/adapters/forges/transport.ts';
import { TOKEN } from '../../support/fake-forges/model.ts';
import { ok, serve } from '../../support/fake-forges/server.ts';
import { forgeFor, silentLog } from './setup.ts';

const REMOTE = { url: '/git/acme/api.git', forgeRepo: null };

afterEach(() => void vi.useRealTimers());

async function answering(handle: Parameters<typeof serve>[0], signal?: AbortSignal) {
  const server = await serve(handle);
  onTestFinished(server.close);
  const forge = await forgeFor({ kind: 'github', url: server.url, token: TOKEN }, { signal });
  return { ...server, ask: () => forge.repository(REMOTE).pullRequestsFrom('b') };
}

const pull = (number: number) => ({ number, html_url: 'u', state: 'closed', head: { ref: 'b', sha: 'abc' } });
const date = 'Thu, 01 Jan 2026 00:00:00 GMT';
const spent = {
  date,
  'x-ratelimit-remaining': '0',
  'x-ratelimit-reset': String(Date.parse(date) / 1000 + 90),
};

test.for([
  { status: 429, headers: { 'retry-after': '120' }, kind: 'transient', retryAfterMs: 120_000 },
  {
    status: 503,
    headers: { date, 'retry-after': 'Thu, 01 Jan 2026 00:02:00 GMT' },
    kind: 'transient',
    retryAfterMs: 120_000,
  },
  { status: 403, headers: spent, kind: 'transient', retryAfterMs: 90_000 },
  {
    status: 403,
    body: { message: 'You have exceeded a secondary rate limit' },
    kind: 'transient',
    retryAfterMs: 60_000,
  },
  { status: 429, kind: 'transient', retryAfterMs: 60_000 },
  { status: 403, body: { message: 'Resource not accessible' }, kind: 'auth', retryAfterMs: undefined },
  { status: 404, kind: 'permanent', retryAfterMs: undefined },
  { status: 200, body: { not: 'a list' }, kind: 'permanent', retryAfterMs: undefined },
])('$status is $kind, after one request (wait: $retryAfterMs)', async ({ kind, retryAfterMs, ...answer }) => {
  const { ask, requests } = await answering(() => answer);
  await expect(ask()).rejects.toMatchObject({ service: 'forge', kind, retryAfterMs });
  expect(requests).toHaveLength(1);
});

test('nothing is sent until a long wait is over', async () => {
  vi.useFakeTimers({ toFake: ['Date'] });
  const answers = [{ status: 429, headers: { 'retry-after': '120' } }, ok([])];
  const { ask, requests } = await answering(() => answers.shift()!);
  await expect(ask()).rejects.toThrow('429');

  vi.advanceTimersByTime(100_000);
  await expect(ask()).rejects.toMatchObject({ kind: 'transient', retryAfterMs: 20_000 });
  expect(requests).toHaveLength(1);

  vi.advanceTimersByTime(20_000);
  expect(await ask()).toEqual([]);
});

test('a hiccup is ridden out, and an outage is given up on after three tries', async () => {
  const answers = [{ status: 429, headers: { 'retry-after': '0' } }, { status: 502, body: '<html>' }, ok([])];
  const { ask, requests } = await answering(() => answers.shift() ?? ok('<html>Maintenance'));
  expect(await ask()).toEqual([]);
  await expect(ask()).rejects.toMatchObject({
    kind: 'transient',
    message: expect.stringContaining('not JSON'),
  });
  expect(requests).toHaveLength(6);
});

test("an error gives the forge's reason, without the token", async () => {
  const body = { message: 'Validation Failed', errors: [{ message: `bad ${TOKEN}` }, { field: 'head' }] };
  const { ask } = await answering(() => ({ status: 422, body }));
  await expect(ask()).rejects.toThrow('422 (Validation Failed; bad [redacted]; {"field":"head"})');
});

test('the token follows neither a link nor a redirect to another origin', async () => {
  const seen: unknown[] = [];
  const other = await answering(({ headers }) => (seen.push(headers.authorization), ok([])));
  const linking = await answering(({ query }) =>
    query.has('page')
      ? ok([pull(1)])
      : { ...ok([pull(2)]), headers: { link: `<${other.url}/x?page=2>; rel="next"` } },
  );
  expect(await linking.ask()).toMatchObject([{ number: 2 }, { number: 1 }]);
  expect(seen).toEqual([]);

  await (await answering(() => ({ status: 302, headers: { location: other.url } }))).ask();
  expect(seen).toEqual([undefined]);
});

test('pages without end are refused, not cut short', async () => {
  const { ask } = await answering(() => ({ ...ok([]), headers: { link: '<?page=2>; rel="next"' } }));
  await expect(ask()).rejects.toThrow('more than 200 pages');
});

test('a server that never answers is timed out, and stopping ends the wait', async () => {
  const stop = new AbortController();
  const { url, intercept, ask } = await answering(() => ok([]), stop.signal);
  const hang = () => new Promise<void>(() => {});
  const release = intercept(hang);
  const impatient = forgeTransport('GitHub', { log: silentLog, signal: stop.signal }, 20);
  await expect(
    impatient.send({ method: 'GET', url: new URL(url), authorization: 'Bearer x' }),
  ).rejects.toMatchObject({
    kind: 'transient',
    message: expect.stringContaining('no answer'),
  });

  release();
  intercept(() => (stop.abort(), hang()));
  await expect(ask()).rejects.toMatchObject({ name: 'AbortError' });
});
