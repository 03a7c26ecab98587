import { readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { z } from 'zod';
import { inheritedBy } from '../../../src/adapters/agents/claude-settings.ts';
import { createAgent } from '../../../src/adapters/agents/create-agent.ts';
import { withLogins } from '../../../src/adapters/agents/login.ts';
import { readSettings } from '../../../src/adapters/agents/settings-files.ts';

import { tempDir } from '../../support/temp-dir.ts';
import { agentRequest, createHost, never, put } from '../process/host.ts';

const token = (value) => JSON.stringify({ token: value });

test.each([
  ['a renewed login is kept', ({ copy }) => writeFileSync(copy, token('new')), 'new'],
  ['a half-written one is dropped', ({ copy }) => writeFileSync(copy, '{"tok'), 'old'],
  ['a deleted one signs nobody out', ({ copy }) => rmSync(copy), 'old'],
  ['a link is not followed', ({ copy, other }) => (rmSync(copy), symlinkSync(other, copy)), 'old'],
  [
    'a login that the user made meanwhile wins',
    ({ copy, original }) => (writeFileSync(copy, token('new')), writeFileSync(original, token('theirs'))),
    'theirs',
  ],
])('%s', async (_, during, expected) => {
  const dir = tempDir();
  put(dir, { original: token('old'), other: token('other') });
  const files = {
    original: join(dir, 'original'),
    copy: join(dir, 'scratch/copy'),
    other: join(dir, 'other'),
  };
  await withLogins([files], async () => during(files));
  expect(readFileSync(files.original, 'utf8')).toBe(token(expected));
});

test('settings may have comments, trailing commas and a byte order mark', () => {
  const dir = tempDir();
  put(dir, { settings: '\uFEFF{ // where\r\n "url": "http://host/*,}", /* why */ }' });
  expect(readSettings(z.object({ url: z.string() }), join(dir, 'settings'))).toEqual({
    url: 'http://host/*,}',
  });
});

test("Codex gets the user's provider and none of their MCP servers; a broken config is named, not quoted", async () => {
  const { host, home, worktree } = createHost();
  const spec = { kind: 'codex', command: ['sh', '-c', 'cat $CODEX_HOME/config.toml'], env: {} };
  const run = () => createAgent(spec, host).run(agentRequest(worktree), never);

  put(home, { '.codex/config.toml': 'model_provider = "corp"\n[mcp_servers.jira]\ncommand = "decoy"\n' });
  const { transcript } = await run();
  expect(transcript).toContain('model_provider = "corp"');
  expect(transcript).not.toContain('decoy');

  put(home, { '.codex/config.toml': 'key = decoy' });
  expect(await run()).toMatchObject({
    kind: 'unavailable',
    reason: expect.stringMatching(/config.toml is not valid[^=]*$/),
  });
});

test("the critic process gets its own agents' provider variables and no other credential", () => {
  const names = [
    'PATH',
    'LC_ALL',
    'ANTHROPIC_API_KEY',
    'OPENAI_API_KEY',
    'AWS_SECRET_ACCESS_KEY',
    'GITHUB_TOKEN',
    'SSH_AUTH_SOCK',
  ];
  const passed = (spec) =>
    Object.keys(inheritedBy(spec, Object.fromEntries(names.map((name) => [name, 'x']))));
  expect(passed({ kind: 'command', env: {} })).toEqual(['PATH', 'LC_ALL']);
  expect(passed({ kind: 'claude', env: {} })).toEqual(['PATH', 'LC_ALL', 'ANTHROPIC_API_KEY']);
  expect(passed({ kind: 'claude', env: { CLAUDE_CODE_USE_BEDROCK: '1' } })).toContain(
    'AWS_SECRET_ACCESS_KEY',
  );
});

const oauth = (number, more = {}) => ({
  accessToken: `access-${number}`,
  refreshToken: `refresh-${number}`,
  expiresAt: number,
  ...more,
});
const read = (file) => JSON.parse(readFileSync(file, 'utf8'));
const BLANK = oauth(0, { accessToken: '', refreshToken: '' });

function usersLogin(login) {
  const dir = tempDir();
  const original = join(dir, 'login.json');
  writeFileSync(original, JSON.stringify(login));
  let calls = 0;
  const call = (work) => {
    const copy = join(dir, `call-${calls++}`, 'login.json');
    return withLogins([{ original, copy }], async () =>
      work(copy, (own) => writeFileSync(copy, JSON.stringify(own))),
    );
  };
  return { original, call };
}

test.for([0, 1, 2, 3])(
  'four calls renew at once, number %i wins, and all go on with its login',
  async (winner) => {
    const { original, call } = usersLogin({ claudeAiOauth: oauth(1) });
    const renewed = { claudeAiOauth: oauth(2) };

    await Promise.all(
      [0, 1, 2, 3].map((number) =>
        call(async (copy, save) => {
          save(number === winner ? renewed : { claudeAiOauth: BLANK });
          await expect
            .poll(() => [read(copy), read(original)], { timeout: 30_000 })
            .toEqual([renewed, renewed]);
        }),
      ),
    );

    expect(read(original)).toEqual(renewed);
  },
);

test.for([
  ['a blank', oauth(5), BLANK, oauth(5)],
  ['one with no refresh token', oauth(5), { accessToken: 'other', expiresAt: 9 }, oauth(5)],
  ['one that expires sooner', oauth(5), oauth(4), oauth(5)],
  ["a renewal, over a blank that the user's own CLI left", BLANK, oauth(6), oauth(6)],
  ["a renewal, over the user's earlier one", oauth(6), oauth(7), oauth(7)],
  ["a renewal, under the user's later one", oauth(7), oauth(6), oauth(7)],
])('the best login is kept when a call leaves %s', async ([, users, own, kept]) => {
  for (const shaped of [(login) => login, (login) => ({ provider: login })]) {
    const { original, call } = usersLogin(shaped(oauth(5)));
    await call((_copy, save) => (writeFileSync(original, JSON.stringify(shaped(users))), save(shaped(own))));
    expect(read(original)).toEqual(shaped(kept));
  }
});

test("two calls that renew different providers' logins in one file keep both", async () => {
  const { original, call } = usersLogin({ one: oauth(1), two: oauth(1) });
  await Promise.all(
    ['one', 'two'].map((name) =>
      call((_copy, save) => save({ one: oauth(1), two: oauth(1), [name]: oauth(2) })),
    ),
  );
  expect(read(original)).toEqual({ one: oauth(2), two: oauth(2) });
});

test('four parallel calls of a CLI all renew a login whose refresh token works once, and leave a working one', async () => {
  const { host, root, home, worktree } = createHost();
  const login = (tokens) => JSON.stringify({ tokens });
  // Each waits for the others. The one that makes the folder is the first to use the token, and the first to end.
  put(root, {
    codex: `#!/bin/sh
touch ${root}/started-$$; until [ $(ls ${root} | grep -c started) = 4 ]; do sleep 0.02; done
if mkdir ${root}/used; then echo '${login(oauth(2))}' > $CODEX_HOME/auth.json
else sleep 0.2; echo '${login(BLANK)}' > $CODEX_HOME/auth.json; fi
`,
  });
  put(home, { '.codex/auth.json': login(oauth(1)) });
  const agent = createAgent({ kind: 'codex', command: [join(root, 'codex')], env: {} }, host);

  await Promise.all([1, 2, 3, 4].map(() => agent.run(agentRequest(worktree), never)));

  expect(read(join(home, '.codex/auth.json'))).toEqual({ tokens: oauth(2) });
});
