import { once } from 'node:events';
import { rmSync } from 'node:fs';
import { createServer, request } from 'node:http';
import { join } from 'node:path';
import { text as textOf } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { createWorld, DESCRIPTION, planFor, until } from '../support/world/index.ts';

const TOKEN = 'correct-horse-battery-staple';

/** Starts the daemon, and gives a client that can set any header, which `fetch` cannot. */
async function listen(world) {
  const daemon = world.start(['run']);
  const url = new URL(await until(() => /"url":"(http:[^"]+)"/.exec(daemon.output.stderr)?.[1]));
  let cookie = '';
  async function ask(path, { form, ...own } = {}) {
    const headers = { cookie, ...own };
    const sent = request(new URL(path, url), { method: form ? 'POST' : 'GET', headers, agent: false });
    const [response] = await once(sent.end(form && String(new URLSearchParams(form))), 'response');
    return { status: response.statusCode, headers: response.headers, body: await textOf(response) };
  }
  const read = async (path) => (await ask(path)).body.replace(/<[^>]*>/g, ' ').replace(/\s+/g, ' ');
  return {
    ...daemon,
    ask,
    read,
    async signIn() {
      const link = await until(() => /"link":"([^"]+)"/.exec(daemon.output.stderr)?.[1]);
      [cookie] = (await ask(link)).headers['set-cookie'][0].split(';');
      return link;
    },
    post: (path, form, headers) => ask(path, { form, origin: url.origin, ...headers }),
    shows: (path, text) => expect.poll(() => read(path), { timeout: 60_000, interval: 400 }).toMatch(text),
  };
}

const listening = (config, rest) =>
  createWorld({ config: { http: { port: 0 }, pollInterval: '100ms', ...config }, ...rest });

test('a person drives a ticket from the page, and reads its reviews, diff, output and metrics', async () => {
  const usage = { inputTokens: 100, outputTokens: 10, usd: 0.25 };
  const world = await listening(
    { tracker: { kind: 'local' }, pollInterval: '1s' },
    { planner: ({ key }) => ({ ...planFor(key), usage }), critic: ['fail'] },
  );
  const input = `---\nkey: PAY-7\nlabels: [api]\n---\n# Refunds <script>alert(1)</script>\n\n${DESCRIPTION}`;
  await world.start(['submit', '-'], { input }).ended;
  const page = await listen(world);
  await page.shows('/', /Needs a person 1 PAY-7 Refunds &lt;script&gt;.*PAY-7-plan-v1.md waits for approval/);

  for (const headers of [{}, { authorization: 'Bearer guess' }]) {
    expect((await page.post('/tickets/PAY-7/approve', { seen: 'PAY-7-plan-v1.md' }, headers)).status).toBe(
      403,
    );
    expect((await page.post('/tickets/PAY-7/comment', { text: '@agent approve' }, headers)).status).toBe(403);
  }
  expect((await page.ask('/sign-in/guess')).status).toBe(403);
  const unsigned = (await page.ask('/tickets/PAY-7')).body;
  expect(unsigned).toContain('open the sign-in link');
  expect(unsigned).not.toContain((await page.signIn()).split('/').at(-1));

  expect((await page.post('/tickets/PAY-7/comment', { text: ' ' })).status).toBe(400);
  await page.post('/tickets/PAY-7/comment', { text: 'Mind the zero.' });
  await page.shows('/tickets/pay-7', /Approve plan v2.*Plan v2 .*Plan v1 replaced/);
  expect((await page.post('/tickets/PAY-7/approve', { seen: 'PAY-7-plan-v1.md' })).status).toBe(409);
  expect((await page.post('/tickets/PAY-7/approve', { seen: 'PAY-7-plan-v2.md' })).status).toBe(303);
  await until(() => page.output.stderr.includes('Checks are pending'));

  const ticket = await page.read('/tickets/PAY-7');
  expect(ticket).toMatch(/critic pass 10\/10.*critic fail 7\/10.*Correctness 4\/4 2\/4 3/);
  expect(ticket).toMatch(
    /writing the code ×2.*The change .*\+exports.pay7.*Command output .*ok total adds up.*Timeline/,
  );
  expect(ticket).not.toContain('Approve plan');
  expect(await page.ask('/tickets/PAY-7/files/PAY-7-review-1.md')).toMatchObject({
    headers: { 'content-type': expect.stringContaining('text/plain'), 'x-content-type-options': 'nosniff' },
    body: expect.stringContaining('Fault number 1'),
  });
  expect((await page.ask('/metrics')).body.split('\n')).toEqual(
    expect.arrayContaining([
      'lanekeeper_verdicts_total{reviewer="critic",verdict="fail"} 1',
      'lanekeeper_stages_total{stage="implement",outcome="passed"} 2',
      'lanekeeper_agent_calls_total{role="planner",result="answered"} 2',
      'lanekeeper_queue_tickets{state="resting"} 1',
      'lanekeeper_tokens_total{role="planner",direction="input"} 200',
      'lanekeeper_spend_dollars_total{role="planner"} 0.5',
      'lanekeeper_day_spend_dollars 0.5',
    ]),
  );

  world.forge.merge(1);
  await page.shows('/', /first attempt 0% 0 of 1.*did not report their costs.*Last finished PAY-7/);
});

test('work that is lost with the clone does not count as a failed first attempt', async () => {
  const losesClone = ({ honestly }) => (
    rmSync(join(world.stateDir, 'repos'), { recursive: true }),
    honestly()
  );
  const world = await listening({}, { critic: [losesClone] });
  await world.build('PAY-7');
  expect(world.calls('writer')).toHaveLength(2);

  const page = await listen(world);

  expect(await page.read('/')).toMatch(/first attempt 100% 1 of 1/);
  expect(await page.read('/tickets/PAY-7')).toContain('no longer in the clone');
});

test('a ticket that was stopped and then went on did not pass at the first attempt', async () => {
  const world = await listening(
    {},
    { writer: [({ killed }) => (world.jira.comment('PAY-7', '@agent stop'), killed)] },
  );
  await world.build('PAY-7');
  await world.say('PAY-7', '@agent retry');
  expect(world.forge.pullRequests).toHaveLength(1);

  expect(await (await listen(world)).read('/')).toMatch(/first attempt 0% 0 of 1/);
});

test('two posts at once approve once, and a slot that prepares the base counts as in use', async () => {
  const world = await listening(
    { tracker: { kind: 'local' } },
    { lane: { commands: { setup: 'exec sleep 300' } } },
  );
  const page = await listen(world);
  await page.signIn();
  const fields = { summary: 'Refunds', description: DESCRIPTION };
  expect(await page.post('/submit', { ...fields, lane: 'apu' })).toMatchObject({
    status: 400,
    body: expect.stringContaining('There is no lane <code>apu</code>'),
  });
  expect((await page.post('/submit', { ...fields, labels: 'api' })).headers.location).toBe(
    '/tickets/LOCAL-1',
  );
  await page.shows('/', /Needs a person 1 .*Meanwhile installing.*1 of 4 slots in use/);

  await page.post('/pause', {});
  const approval = { seen: 'LOCAL-1-plan-v1.md', after: '0' };
  const answers = await Promise.all([1, 2].map(() => page.post('/tickets/LOCAL-1/approve', approval)));

  expect(answers.map(({ status }) => status)).toEqual([303, 303]);
  expect((await page.ask('/tickets/LOCAL-1')).body.match(/<p>@agent approve/g)).toHaveLength(1);
  expect((await page.post('/tickets/LOCAL-1/override', { text: 'Why not' })).status).toBe(409);
});

test('the queue says why each ticket waits, and an agent at work shows redacted output', async () => {
  const world = await listening({ concurrency: 1, pollInterval: '1s' }, { planner: ({ killed }) => killed });
  const says = `echo "I found ${world.jira.config.token} here" >&2; exec "$@"`;
  world.configure({
    agents: { planner: { kind: 'command', command: ['sh', '-c', says, 'sh', ...world.agent.command] } },
  });
  for (const key of ['PAY-1', 'PAY-2']) world.file(key);
  world.file('PAY-3', { priority: 'Highest' });
  await world.cli('pause');
  const page = await listen(world);
  await page.shows('/', /Paused.*pick order 3 PAY-3 .*PAY-1 .*PAY-2 .*Lanekeeper is paused/);

  await page.post('/resume', {});
  await page.shows(
    '/',
    /Working 1 PAY-3 .*planner for .*I found \[REDACTED\] here.*pick order 2 .*Every slot is taken/,
  );
  expect(await page.read('/tickets/PAY-3')).not.toContain('Add the comment');
  expect((await page.post('/tickets/PAY-3/comment', { text: '@agent stop' })).status).toBe(403);
});

test('health fails while polls do, and recovers', async () => {
  const world = await listening();
  const page = await listen(world);
  await page.shows('/metrics', /polls_total\{result="ok"\} [1-9]/);
  expect((await page.ask('/healthz')).status).toBe(200);

  world.configure({ tracker: { token: 'a-token-that-was-revoked' } });
  await until(async () => (await page.ask('/healthz')).status === 503);
  expect(await page.read('/')).toContain('Polls of the tracker are not succeeding.');
  expect(await page.read('/metrics')).toMatch(/service_errors_total\{service="tracker",kind="auth"\} [1-9]/);

  world.configure();
  await until(async () => (await page.ask('/healthz')).status === 200);
});

test('on loopback it answers only to its own name and its own forms, and ends with the daemon', async () => {
  const page = await listen(await listening());
  const statusOf = async (asking) => (await asking).status;

  expect((await page.ask('/')).headers['content-security-policy']).toContain("default-src 'none'");
  expect(await statusOf(page.ask('/', { host: 'localhost:7420' }))).toBe(200);
  for (const path of ['/', '/metrics', '/submit'])
    expect(await statusOf(page.ask(path, { host: 'localhost.example.com' }))).toBe(403);
  expect(await statusOf(page.post('/hooks/none', {}, { host: 'example.com' }))).toBe(404);
  for (const path of ['/pause', '/submit']) {
    expect(await statusOf(page.ask(path, { form: {} }))).toBe(403);
    expect(await statusOf(page.post(path, {}, { origin: 'http://127.0.0.1:1' }))).toBe(403);
    expect(await statusOf(page.post(path, {}, { 'sec-fetch-site': 'same-site' }))).toBe(403);
  }
  expect(
    await statusOf(page.post('/pause', { text: 'x'.repeat(2 ** 20) }, { 'transfer-encoding': 'chunked' })),
  ).toBe(413);
  expect(await page.read('/metrics')).toContain('lanekeeper_paused 0');

  expect((await page.stop()).code).toBe(0);
  await expect(page.ask('/')).rejects.toThrow('ECONNREFUSED');
});

test('a token guards all but health, and a reload cannot remove it', async () => {
  const world = await listening({ http: { port: 0, token: TOKEN } });
  world.file('PAY-7', { summary: `Rotate ${TOKEN}`, labels: [] });
  const page = await listen(world);
  const bearer = { authorization: `Bearer ${TOKEN}` };
  const browser = { authorization: `Basic ${btoa(`dana:${TOKEN}`)}`, host: 'lanes.example.com' };

  for (const path of ['/', '/metrics', '/submit', '/tickets/PAY-7'])
    expect((await page.ask(path)).status).toBe(401);
  expect((await page.ask('/', { authorization: `Bearer ${TOKEN}s` })).status).toBe(401);
  expect((await page.ask('/healthz', { host: '10.0.0.7' })).status).toBe(200);
  await until(async () => (await page.ask('/', browser)).body.includes('Rotate [REDACTED]'));
  expect((await page.ask('/pause', { form: {}, ...browser })).status).toBe(403);
  expect((await page.ask('/pause', { form: {}, ...bearer })).status).toBe(303);

  world.configure({ http: { port: 0 } });
  await until(() => page.output.stderr.includes('config reloaded'));
  expect((await page.ask('/')).status).toBe(401);
});

test('it refuses an open address without a token, and a busy port unless it makes one pass', async () => {
  const other = createServer().listen(0, '127.0.0.1');
  onTestFinished(() => void other.close());
  await once(other, 'listening');
  const { port } = other.address();

  const world = await listening({ http: { port, host: '0.0.0.0' } });
  expect(await world.cli('run')).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/http\.token.*is required/),
  });
  world.configure({ http: { port } });
  expect(await world.cli('run')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('change http.port'),
  });
  await world.settle();
});
