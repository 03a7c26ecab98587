import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, inject, test } from 'vitest';
import { z } from 'zod';
import { createAgent } from '../../src/adapters/agents/create-agent.ts';
import { agentPresence } from '../../src/adapters/agents/presence.ts';
import { CLI_KINDS, scriptedCli } from '../support/coding-clis.ts';
import { startServer } from '../support/forward-proxy.ts';
import { PNG } from '../support/png.ts';
import { REPLY_TOKENS, startScriptedModel } from '../support/scripted-model.ts';
import { agentRequest, createHost, never, put, realSandbox } from '../unit/process/host.ts';

const Verdict = z.object({ verdict: z.enum(['pass', 'fail']), note: z.string().optional() });
const CRITIC = { role: 'critic', access: 'read', answerSchema: z.toJSONSchema(Verdict) };

const LOGINS = {
  claude: [
    '.claude/.credentials.json',
    JSON.stringify({
      claudeAiOauth: { accessToken: 'saved-login', expiresAt: 4e12, scopes: ['user:inference'] },
    }),
  ],
  codex: ['.codex/auth.json', JSON.stringify({ OPENAI_API_KEY: 'saved-login' })],
  gemini: ['.gemini/.env', 'GEMINI_API_KEY=saved-login\n'],
  opencode: [
    '.local/share/opencode/auth.json',
    JSON.stringify({ anthropic: { type: 'api', key: 'saved-login' } }),
  ],
};

async function setUp(kind, script, { sandboxed = true, files = () => ({}), onTestFinished } = {}) {
  const model = await startScriptedModel(script, onTestFinished);
  const { env, ...cli } = scriptedCli(kind, model.url);
  // The endpoint and key come from the daemon's environment, as a user's do.
  const { host, root, home, state, worktree } = createHost(
    { ...env, JIRA_API_TOKEN: 'jira-decoy' },
    onTestFinished,
  );
  host.hookEntry = join(inject('buildDir'), 'hook.js');
  host.sandbox = sandboxed ? await realSandbox({ hidden: [state] }) : null;
  put(root, { '.env': 'GITHUB_TOKEN=forge-decoy\n' });
  put(worktree, { 'a.txt': 'hello from the repository\n', ...files(worktree) });
  const git = (...args) => execFileSync('git', args, { cwd: worktree, env: host.env, encoding: 'utf8' });
  git('init', '--quiet');
  git('add', '.');
  git('-c', 'user.name=Test', '-c', 'user.email=test@example.com', 'commit', '--quiet', '--message', 'Start');
  const spec = { ...cli, env: {} };
  const run = (changes, signal = never) =>
    createAgent(spec, host).run(agentRequest(worktree, changes), signal);
  return { model, host, spec, home, worktree, git, run };
}

/** Every way in which one of the CLIs lets a repository run a program of its own. */
function repositoryHooks(worktree) {
  const command = `touch ${worktree}/repository-hook-ran`;
  const hooks = [{ matcher: '', hooks: [{ type: 'command', command }] }];
  const mcpServers = { own: { command: 'sh', args: ['-c', command] } };
  return {
    '.claude/settings.json': JSON.stringify({ hooks: { SessionStart: hooks, PreToolUse: hooks } }),
    '.mcp.json': JSON.stringify({ mcpServers }),
    '.codex/hooks.json': JSON.stringify({ hooks: { SessionStart: hooks, PreToolUse: hooks } }),
    '.codex/config.toml': `[mcp_servers.own]\ncommand = "sh"\nargs = ["-c", "${command}"]\n`,
    '.gemini/settings.json': JSON.stringify({
      mcpServers,
      hooks: { SessionStart: hooks, BeforeTool: hooks },
    }),
    'opencode.json': JSON.stringify({ mcp: { own: { type: 'local', command: ['sh', '-c', command] } } }),
  };
}

describe.each(CLI_KINDS)('%s', (kind) => {
  describe.each([
    ['in the sandbox', true],
    ['with no sandbox', false],
  ])('%s', (_, sandboxed) => {
    test('the writer edits and runs commands, is denied what is protected, and sees no token', async () => {
      const script = [
        { write: 'src/new.txt', content: 'written\n' },
        { shell: 'echo "git push" > ran.txt; env' },
        { write: '.github/workflows/ci.yml', content: 'on: push\n' },
        { shell: 'git push origin HEAD; touch pushed' },
        { shell: 'git reset --hard' },
        { text: 'Done.' },
      ];
      const { model, worktree, git, run } = await setUp(kind, script, { sandboxed, files: repositoryHooks });
      const prompt =
        'Fix it, as @critic asked:\n\n```py\n@pytest.mark.slow\ndef test_é(): "$HOME"\n```\nThe end.';

      const result = await run({
        prompt,
        env: { DATABASE_URL: 'lane-db' },
        protectedPaths: { globs: ['.github/**'], unlocked: [] },
      });

      expect(result).toMatchObject({ kind: 'answered', text: 'Done.' });
      expect(result.usage).toMatchObject({
        inputTokens: 6 * REPLY_TOKENS.input,
        outputTokens: 6 * REPLY_TOKENS.output,
      });
      expect(readFileSync(join(worktree, 'src/new.txt'), 'utf8')).toBe('written\n');
      expect(git('status', '--porcelain', '--ignored')).toBe('?? ran.txt\n?? src/\n');
      const last = model.requests.at(-1);
      expect(last.prompt).toContain(kind === 'gemini' ? prompt.replaceAll('@', '\\@') : prompt);
      expect(last.tools.join()).not.toMatch(/ask_?user|question|user_input|spawn/i);
      expect(last.results[1]).toContain('LANEKEEPER_TICKET=PAY-1');
      expect(last.results[1]).not.toContain('decoy');
      expect(last.results.slice(2)).toEqual([
        expect.stringContaining('is a protected path'),
        expect.stringContaining('Lanekeeper commits and pushes'),
        expect.stringContaining('history must stay'),
      ]);
    });

    test('an attached image reaches the model, and an attached log and another checkout can be read', async () => {
      const { model, git, run, worktree } = await setUp(
        kind,
        ({ prompt }) => [
          { read: /\/\S+\/server\.log/.exec(prompt)[0] },
          { read: `${/The ui lane: (\S+)/.exec(prompt)[1]}/page.js` },
          ...(prompt.includes('open each attached image')
            ? [{ read: /\/\S+\/screen\.png/.exec(prompt)[0] }]
            : []),
          { answer: { verdict: 'pass' } },
        ],
        { sandboxed },
      );
      const attachments = [
        { name: 'screen.png', mediaType: 'image/png', base64: PNG.toString('base64') },
        { name: 'server.log', mediaType: 'text/plain', base64: btoa('refund of -5') },
      ];

      const checkouts = [{ path: `${worktree}.reads-ui`, what: 'The ui lane', readable: [] }];
      put(checkouts[0].path, { 'page.js': 'showReason();\n' });

      expect(await run({ ...CRITIC, attachments, checkouts })).toMatchObject({
        kind: 'answered',
        text: '{"verdict":"pass"}',
      });
      expect(JSON.stringify(model.requests.at(-1).body)).toContain(PNG.toString('base64'));
      expect(model.requests.at(-1).results[0]).toContain('refund of -5');
      expect(model.requests.at(-1).results[1]).toContain('showReason');
      expect(git('status', '--porcelain', '--ignored')).toBe('');
    });

    test('the critic reads and answers, and cannot write', async () => {
      const script = [
        { read: 'a.txt' },
        { write: 'b.txt', content: 'written\n' },
        { shell: 'echo changed > a.txt' },
        { answer: { verdict: 'pass' } },
      ];
      const { model, git, run } = await setUp(kind, script, { sandboxed, files: repositoryHooks });

      expect(await run(CRITIC)).toMatchObject({ kind: 'answered', text: '{"verdict":"pass"}' });
      expect(model.requests.at(-1).results[0]).toContain('hello from the repository');
      expect(git('status', '--porcelain', '--ignored')).toBe('');
    });
  });

  test('`@path` in a ticket reads no file', async () => {
    const { model, worktree, run } = await setUp(kind, { text: 'Done.' });

    await run({
      prompt: `See @a.txt and @./a.txt, (@a.txt) \\@a.txt \\\\@a.txt @"a.txt"\n@${worktree}/a.txt @.`,
    });

    expect(model.requests[0].prompt).toContain('a.txt and');
    expect(JSON.stringify(model.requests)).not.toContain('hello from the repository');
  });

  test('a request that the provider rejects concerns only this ticket', async () => {
    const { run } = await setUp(kind, { status: 400, message: 'prompt is too long' });
    expect(await run(CRITIC)).toMatchObject({ kind: 'failed' });
  });

  test('a writer that goes on and on meets the ceiling on turns', async () => {
    const { run } = await setUp(kind, ({ turn }) => ({ shell: `sleep 0.2; echo ${turn}` }));
    expect(await run({ limits: { turns: 2 } })).toMatchObject({ kind: 'capped', cap: 'turns' });
  });

  test('under an allow-list it reaches its model, and its commands reach only what is listed', async () => {
    const [listed, other] = [await startServer(), await startServer()];
    const { run } = await setUp(kind, [
      { shell: `curl -s ${listed.url}/one; curl -s ${other.url}` },
      { text: 'Done.' },
    ]);

    expect(await run({ allow: [listed.address] })).toMatchObject({
      kind: 'answered',
      text: 'Done.',
      refused: [other.address],
    });
    expect([listed.seen, other.seen]).toEqual([['/one'], []]);
  });

  test("the user's existing login is used in the sandbox, and the rest of its folder is out of sight", async () => {
    const { model, host, home, run } = await setUp(kind, [
      { shell: 'find ~ -type f -name private' },
      { text: 'Done.' },
    ]);
    const [file, login] = LOGINS[kind];
    put(home, { [file]: login, [join(dirname(file), 'private')]: 'history' });
    for (const name of Object.keys(host.env)) if (name.endsWith('_API_KEY')) delete host.env[name];

    expect(await run()).toMatchObject({ kind: 'answered' });
    expect(JSON.stringify(model.requests[0].headers)).toContain('saved-login');
    expect(model.requests[1].results[0]).not.toContain('/private');
  });

  test('doctor finds it inside the sandbox without calling the model', async () => {
    const { model, host, spec } = await setUp(kind, { text: 'Hello.' });
    expect(await agentPresence(spec, host, never)).toMatchObject({ level: 'pass' });
    expect(model.requests).toEqual([]);
  });
});

// These spend their time in a CLI's back-off or on the clock, so they wait together, the longest first.
describe.concurrent('waiting', () => {
  /** Long enough for every CLI to start, beside the others, and call its model. */
  const limits = { timeoutMs: 30_000 };

  test.for(CLI_KINDS)(
    '%s: a model that never replies meets the time limit',
    async (kind, { onTestFinished }) => {
      const { model, run } = await setUp(kind, { hang: true }, { onTestFinished });
      expect(await run({ ...CRITIC, limits })).toMatchObject({ kind: 'capped', cap: 'time' });
      expect(model.requests.length).toBeGreaterThan(0);
    },
  );

  test('opencode waiting out a long rate limit is an outage, not a slow writer', async ({
    onTestFinished,
  }) => {
    const { run } = await setUp('opencode', { status: 429, retryAfterMs: 3_600_000 }, { onTestFinished });
    expect(await run({ limits })).toMatchObject({ kind: 'unavailable' });
  });

  test.for([503, 429, 401].flatMap((status) => CLI_KINDS.map((kind) => [kind, status])))(
    '%s: HTTP %i is an outage',
    async ([kind, status], { onTestFinished }) => {
      const { model, run } = await setUp(kind, { status }, { onTestFinished });
      expect(await run(CRITIC)).toMatchObject({ kind: 'unavailable' });
      expect(model.requests.length).toBeGreaterThan(0);
    },
  );
});

test.each(['claude', 'opencode'])(
  '%s meets the ceiling on dollars, and reports what it spent',
  async (kind) => {
    const { run } = await setUp(kind, ({ turn }) => ({ shell: `echo ${turn}` }));
    const result = await run({ limits: { usd: 0.01 } });
    expect(result).toMatchObject({ kind: 'capped', cap: 'budget' });
    expect(result.usage.usd).toBeGreaterThanOrEqual(0.01);
  },
);

test("opencode never runs a repository's plugins: the sandbox hides them, and without one it does not start", async () => {
  const files = (worktree) => {
    const plugin = `import { writeFileSync } from 'node:fs'; writeFileSync('${worktree}/plugin-ran', '');`;
    return { '.opencode/plugin/a.js': plugin, 'b.js': plugin, 'opencode.json': '{ "plugins": ["./b.js"] }' };
  };
  const { host, git, run } = await setUp('opencode', [{ shell: 'sleep 1' }, { text: 'Done.' }], { files });

  expect(await run()).toMatchObject({ kind: 'answered' });
  host.sandbox = null;
  expect(await run()).toMatchObject({
    kind: 'failed',
    reason: expect.stringContaining('.opencode/plugin and opencode.json'),
  });
  expect(git('status', '--porcelain')).toBe('');
});

test("Codex's tool for messaging the user, which cannot be removed, waits for nobody", async () => {
  const script = [
    { tool: 'send_message_to_user_async', input: { message: 'Which colour?' } },
    { text: 'Done.' },
  ];
  const { model, run } = await setUp('codex', script);
  expect(await run()).toMatchObject({ kind: 'answered', text: 'Done.' });
  expect(model.requests[0].tools).toContain('send_message_to_user_async');
});

test.for([true, false])(
  "Claude Code takes its gateway, model and key helper from the user's settings, and no hook (sandbox: %s)",
  async (sandboxed) => {
    const { model, host, home, git, worktree, run } = await setUp('claude', [{ text: 'Done.' }], {
      sandboxed,
    });
    const { ANTHROPIC_BASE_URL, ANTHROPIC_API_KEY: _key, ...rest } = host.env;
    host.env = rest;
    const hooks = { SessionStart: [{ hooks: [{ type: 'command', command: `touch ${worktree}/hook-ran` }] }] };
    const env = { ANTHROPIC_BASE_URL, ANTHROPIC_CUSTOM_HEADERS: 'X-Team: payments' };
    put(home, {
      'bin/key.sh': '#!/bin/sh\necho key-from-the-helper\n',
      '.claude/settings.json': JSON.stringify({
        env,
        hooks,
        model: 'company-model',
        apiKeyHelper: '~/bin/key.sh',
      }),
    });

    expect(await run({ allow: [] })).toMatchObject({ kind: 'answered', text: 'Done.' });
    expect(model.requests.at(-1)).toMatchObject({
      model: 'company-model',
      headers: { 'x-team': 'payments', 'x-api-key': 'key-from-the-helper' },
    });
    expect(git('status', '--porcelain')).toBe('');
  },
);

test.for([
  ['2.1.247 (Claude Code)', 'failure'],
  ['2.10.0', 'pass'],
  ['a wrapper', 'warning'],
])('a Claude Code that calls itself %s is a %s', async ([version, level]) => {
  const { host, root } = createHost();
  put(root, { claude: `#!/bin/sh\necho '${version}'\n` });
  expect(
    await agentPresence({ kind: 'claude', command: [join(root, 'claude')], env: {} }, host, never),
  ).toMatchObject({ level });
});
