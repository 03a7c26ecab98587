import {
  appendFileSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createWorld, until } from '../support/world/index.ts';
import { SECRET, signed, TICKET } from '../unit/doors/support.ts';

const HOOKS = Object.fromEntries(
  ['jira', 'github', 'slack', 'generic'].map((name) => [name, { secret: SECRET }]),
);
const about = (summary) => TICKET.replace('Reject negative refunds', summary);

/** Paused, so that tickets are filed and no agent is paid. */
async function createLobby(config = {}) {
  const world = await createWorld({ config });
  await world.cli('pause');
  const kept = join(world.stateDir, 'submissions');
  const keptFiles = () =>
    (existsSync(kept) ? readdirSync(kept) : [])
      .filter((name) => name.endsWith('.md'))
      .map((name) => join(kept, name));
  return {
    ...world,
    keptFiles,
    kept: () => keptFiles().map((file) => readFileSync(file, 'utf8')),
    created: () => world.writes().filter(({ path }) => path.endsWith('/issue')).length,
    submit: (input) => world.start(['submit', '-'], { input }).ended,
    async listen(more = {}) {
      world.configure({ http: { port: 0 }, ...more });
      const daemon = world.start(['run']);
      const url = String(
        await until(() => /http:\/\/127\.0\.0\.1:\d+(?=\/)/.exec(daemon.output.stderr)?.[0]),
      );
      async function hook(sender, payload, options) {
        const response = await fetch(`${url}/hooks/${sender}`, signed(sender, payload, options));
        return { status: response.status, ...(await response.json().catch(() => ({}))) };
      }
      return { ...daemon, url, hook };
    },
  };
}

const issue = (more = {}, action = 'opened') => ({
  action,
  issue: {
    id: 41,
    html_url: 'https://github.example/acme/api/issues/7',
    title: 'Reject negative refunds',
    body: '---\r\nkey: PAY-9\r\n---\r\n### Acceptance criteria\r\n- A negative amount is rejected',
    labels: [{ name: 'Lanekeeper' }, { name: 'api' }, { name: 'good first issue' }],
    author_association: 'MEMBER',
    ...more,
  },
});

test('the terminal files a ticket once, redacted and private, however it is saved the second time', async () => {
  const lobby = await createLobby();
  const text = TICKET.replace('any amount.', `any amount. Try it with ${lobby.jira.config.token}`);
  const fromWindows = `\uFEFF${text.replace('criteria', 'CRITERIA:').replace('refunds', 'Refunds:').replaceAll('\n', '\r\n')}`;

  const first = await lobby.submit(text);
  const second = await lobby.submit(fromWindows);

  expect([first.stdout, second.stdout]).toEqual(['PAY-1\n', 'PAY-1\n']);
  expect(second.stderr).toContain('submitted before');
  expect(lobby.jira.status('PAY-1')).toBe('Ready for Planning');
  expect(lobby.kept()).toEqual([expect.stringContaining('Try it with [REDACTED]')]);
  expect(statSync(lobby.keptFiles()[0]).mode & 0o777).toBe(0o600);

  lobby.jira.remove('PAY-1');
  expect((await lobby.submit(text)).stdout).toBe('PAY-2\n');
});

test('two terminals that submit the same ticket at once get one key', async () => {
  const lobby = await createLobby();
  writeFileSync(join(lobby.dir, 'ticket.md'), TICKET);
  const results = await Promise.all([lobby.cli('submit', 'ticket.md'), lobby.cli('submit', 'ticket.md')]);
  expect(results.map(({ stdout }) => stdout)).toEqual(['PAY-1\n', 'PAY-1\n']);
  expect(lobby.created()).toBe(1);
});

test('a ticket with a key of its own can be changed, and changed back', async () => {
  const lobby = await createLobby({ tracker: { kind: 'local' } });
  for (const summary of ['First', 'Second', 'First']) {
    const result = await lobby.submit(about(summary).replace('labels', 'key: PAY-7\nlabels'));
    expect(result).toEqual({ code: 0, stdout: 'PAY-7\n', stderr: '' });
  }
});

test("the slash command's example is a ticket that submit takes", async () => {
  const lobby = await createLobby();
  const [, input] = /```markdown\n([^]*?)```/.exec(
    readFileSync('examples/slash-command/lanekeeper.md', 'utf8'),
  );
  expect((await lobby.submit(input)).stdout).toBe('PAY-1\n');
});

test('run --once plans what is in the folder, and sets bad files aside with the reason, losing none', async () => {
  const world = await createWorld({ config: { doors: { folder: 'inbox', settle: '20ms' } } });
  const inbox = (...names) => join(world.dir, 'inbox', ...names);
  mkdirSync(inbox('rejected'), { recursive: true });
  const files = {
    'a.md': TICKET,
    'copy.MD': TICKET,
    'bad.md': 'No heading.',
    'rejected/bad.md': 'Older.',
    'b.md.part': TICKET,
    'empty.md': '',
  };
  for (const [name, text] of Object.entries(files)) writeFileSync(inbox(name), text);
  symlinkSync(world.configFile, inbox('link.md'));

  await world.settle();

  expect(world.attached('PAY-1')).toEqual(['PAY-1-plan-v1.md']);
  expect(world.roles()).toEqual(['planner']);
  expect(readdirSync(inbox())).toEqual(['b.md.part', 'empty.md', 'filed', 'rejected']);
  expect(readdirSync(inbox('filed'))).toEqual(['PAY-1-a.md', 'PAY-1-copy.MD']);
  const rejected = (name) => readFileSync(inbox('rejected', name), 'utf8');
  expect([rejected('bad.md'), rejected('2-bad.md')]).toEqual(['Older.', 'No heading.']);
  expect(rejected('2-bad.md.reason.txt')).toContain('bad.md has no summary');
  expect(rejected('link.md.reason.txt')).toContain('is a link');
});

test('the daemon takes a file that is dropped while it runs', async () => {
  const lobby = await createLobby({ pollInterval: '30ms', doors: { folder: 'inbox', settle: '20ms' } });
  lobby.start(['run']);
  await until(() => existsSync(join(lobby.dir, 'inbox')));
  appendFileSync(join(lobby.dir, 'inbox', 'a.md'), TICKET);
  await until(() => existsSync(join(lobby.dir, 'inbox', 'filed', 'PAY-1-a.md')));
  expect(lobby.jira.status('PAY-1')).toBe('Ready for Planning');
});

test('a Jira webhook brings the poll forward, and its body is believed in nothing', async () => {
  const world = await createLobby({ pollInterval: '1h', doors: HOOKS });
  await world.cli('resume');
  const { hook } = await world.listen();
  await until(() => world.jira.requests.some(({ path }) => path.includes('/search')));
  world.file('PAY-7');

  const claim = { issue: { key: 'PAY-7', fields: { status: { name: 'Plan Approved' } } } };
  expect(await hook('jira', claim)).toMatchObject({ status: 200 });

  await until(() => world.attached('PAY-7').length > 0);
  expect(world.roles()).toEqual(['planner']);
});

test("a member's labelled GitHub issue becomes one ticket, and an outsider's never does", async () => {
  const lobby = await createLobby({ doors: HOOKS });
  const { hook } = await lobby.listen();
  const ignored = [
    ...['NONE', 'CONTRIBUTOR', 'FIRST_TIMER', undefined].map((author_association) =>
      issue({ author_association }, 'labeled'),
    ),
    issue({ labels: [] }),
    issue({ state: 'closed' }, 'labeled'),
    issue({}, 'deleted'),
  ];
  for (const event of ignored) expect((await hook('github', event)).text).toContain('Nothing was filed');
  expect(await hook('github', { zen: 'Hello.' }, { event: 'ping' })).toMatchObject({ status: 200 });
  expect(lobby.created()).toBe(0);

  expect(await hook('github', issue())).toMatchObject({ status: 201, key: 'PAY-1' });
  const relabelled = new URLSearchParams({ payload: JSON.stringify(issue({ title: 'Edited' }, 'labeled')) });
  expect(await hook('github', relabelled, { id: 'second' })).toMatchObject({ key: 'PAY-1', duplicate: true });
  expect(lobby.jira.labels('PAY-1')).toEqual(['api', 'good-first-issue']);
  expect(lobby.kept()).toEqual([expect.stringMatching(/^---\nlabels: .*\n---\n\n# Reject/)]);
});

test("GitHub hides a private member's association, so their permission is asked for", async () => {
  const lobby = await createLobby({ doors: HOOKS });
  lobby.forge.grantWrite('noor');
  const { hook } = await lobby.listen();
  const by = (login) => ({
    ...issue({ author_association: 'NONE', user: { login } }),
    repository: { full_name: 'acme/api' },
  });

  expect((await hook('github', by('passer-by'))).text).toContain('Nothing was filed');
  expect(await hook('github', by('noor'))).toMatchObject({ status: 201, key: 'PAY-1' });
});

test('Slack shakes hands, then files a slash command and a mention, but not a retry, a bot or another workspace', async () => {
  const lobby = await createLobby({ doors: { slack: { secret: SECRET, labels: ['chat'] } } });
  const { hook, stop } = await lobby.listen();
  const command = (text, trigger_id) => new URLSearchParams({ user_id: 'U1', trigger_id, text });
  const mention = (more) => ({
    team_id: 'T1',
    event_id: 'Ev1',
    event: { type: 'app_mention', user: 'U1', team: 'T1', text: '<@U9> Round the totals', ...more },
  });

  expect(await hook('slack', { type: 'url_verification', challenge: 'abc' })).toEqual({
    status: 200,
    challenge: 'abc',
  });
  expect(await hook('slack', command('', '1'))).toMatchObject({
    status: 200,
    text: expect.stringContaining('no summary'),
  });
  const typed = `Refuse amounts &lt; 0\nLabels: api\nSee <https://wiki.example/r|the page>, with ${SECRET}`;
  expect(await hook('slack', command(typed, '2'))).toMatchObject({ status: 200, text: 'Filed as PAY-1.' });
  expect(lobby.kept()).toEqual([
    '---\nlabels: ["api","chat"]\n---\n\n# Refuse amounts < 0\n\nSee [the page](https://wiki.example/r), with [REDACTED]\n',
  ]);
  for (const more of [{ bot_id: 'B1' }, { user_team: 'T2' }, { text: 'Thanks, <@U9>!' }])
    expect((await hook('slack', mention(more))).text).toContain('Nothing was filed');
  expect(await hook('slack', mention())).toMatchObject({ status: 200, key: 'PAY-2' });
  expect(await hook('slack', mention())).toMatchObject({ key: 'PAY-2', duplicate: true });

  await stop();
  const strict = await lobby.listen({ doors: { slack: { secret: SECRET, users: ['U2'] } } });
  expect((await strict.hook('slack', command('More', '3'))).text).toContain('U1 may not file tickets');
  expect(lobby.created()).toBe(2);
});

test('a generic delivery is one ticket: sent twice at once, retried after a restart, or typed at another door', async () => {
  const lobby = await createLobby({ doors: HOOKS });
  const before = await lobby.listen();
  const fields = {
    summary: 'Reject negative refunds',
    description: 'Refunds accept any amount.',
    criteria: ['A negative amount is rejected'],
    labels: ['api'],
  };

  const both = await Promise.all([
    before.hook('generic', fields),
    before.hook('generic', TICKET, { id: 'other' }),
  ]);
  expect(both.map(({ key }) => key)).toEqual(['PAY-1', 'PAY-1']);
  expect(await before.hook('generic', { sumary: 'Oops' }, { id: 'bad' })).toMatchObject({
    status: 400,
    text: expect.stringContaining('sumary'),
  });
  await before.stop();

  const after = await lobby.listen();
  expect(await after.hook('generic', about('Reworded by the sender'))).toMatchObject({
    key: 'PAY-1',
    duplicate: true,
  });
  expect((await lobby.submit(TICKET)).stdout).toBe('PAY-1\n');
  expect(lobby.created()).toBe(1);
});

test('a bad signature, a stale timestamp and an oversized body are refused, and a door with no secret is not there', async () => {
  const lobby = await createLobby({ doors: HOOKS });
  const { hook, url, stop } = await lobby.listen();
  for (const sender of Object.keys(HOOKS)) {
    const post = async (request) => (await fetch(`${url}/hooks/${sender}`, request)).status;
    expect((await hook(sender, TICKET, { secret: 'another' })).status).toBe(401);
    expect(await post({ ...signed(sender, TICKET), body: about('Changed on the way') })).toBe(401);
    expect(await post({ method: 'POST', body: TICKET })).toBe(401);
  }
  for (const sender of ['slack', 'generic']) {
    for (const agoMs of [6 * 60_000, -6 * 60_000, NaN])
      expect(await hook(sender, TICKET, { agoMs })).toMatchObject({
        status: 401,
        text: expect.stringContaining('5 minutes'),
      });
  }
  expect((await hook('generic', TICKET + 'x'.repeat(2 ** 20))).status).toBe(413);
  const inChunks = { ...signed('jira', '{}'), body: new Blob(['{}']).stream(), duplex: 'half' };
  expect((await fetch(`${url}/hooks/jira`, inChunks)).status).toBe(200);
  await stop();

  const shut = await lobby.listen({ doors: { github: { secret: '${UNSET:-}' }, form: false } });
  for (const sender of Object.keys(HOOKS))
    expect((await shut.hook(sender, TICKET, { secret: '' })).status).toBe(404);
  expect((await fetch(`${shut.url}/submit`)).status).toBe(404);
  expect([lobby.created(), lobby.kept()]).toEqual([0, []]);
});

test('the form files a ticket once, keeps what was typed when it is wrong, and takes no post from another site', async () => {
  const lobby = await createLobby();
  const { url } = await lobby.listen();
  const typed = {
    summary: 'Reject negative refunds',
    description: 'Refunds accept any amount.',
    criteria: '1. A negative amount is rejected\r\n\r\n',
    labels: 'api',
  };
  async function post(fields, headers = { origin: url }) {
    const response = await fetch(`${url}/submit`, {
      method: 'POST',
      headers,
      body: new URLSearchParams({ ...typed, ...fields }),
    });
    return [response.status, await response.text()];
  }

  expect(await (await fetch(`${url}/submit`)).text()).toContain('name="criteria"');
  for (const headers of [{ origin: 'https://elsewhere.example' }, { 'sec-fetch-site': 'cross-site' }, {}])
    expect((await post({}, headers))[0]).toBe(403);
  expect(await post({ summary: ' ', description: '</textarea><b>Mine' })).toEqual([
    400,
    expect.stringMatching(/no summary[^]*&lt;\/textarea&gt;&lt;b&gt;Mine/),
  ]);
  expect(lobby.created()).toBe(0);

  expect(await post({})).toEqual([201, expect.stringContaining('PAY-1')]);
  expect(await post({})).toEqual([200, expect.stringContaining('Already filed')]);
  expect(lobby.kept()).toEqual([TICKET.replace('[api]', '["api"]')]);
});

test('the form takes attachments, and the empty one that a browser sends is none', async () => {
  const lobby = await createLobby();
  const { url } = await lobby.listen();
  const body = new FormData();
  body.set('summary', 'Reject negative refunds');
  body.set('description', 'Refunds accept any amount.');
  body.set('criteria', 'A negative amount is rejected');
  body.set('labels', 'api');
  body.append('attachments', new File(['x'.repeat(2_000_000)], 'Größe.log'));
  body.append('attachments', new File([], ''));

  const response = await fetch(`${url}/submit`, { method: 'POST', headers: { origin: url }, body });

  expect(response.status).toBe(201);
  expect(lobby.jira.attachments('PAY-1').map(({ name }) => name)).toEqual(['Größe.log']);
});
