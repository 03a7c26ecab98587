import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { createAgent } from '../../src/adapters/agents/create-agent.ts';
import { agentPresence } from '../../src/adapters/agents/presence.ts';
import { endOrphans } from '../../src/adapters/process/orphans.ts';
import { listFromPs, listProcesses } from '../../src/adapters/process/process-table.ts';
import { findSandbox } from '../../src/adapters/process/sandbox.ts';
import { createShell } from '../../src/adapters/process/shell.ts';
import { agentRequest, createHost, never, put, realSandbox } from '../unit/process/host.ts';

async function setUp() {
  const world = createHost({ JIRA_API_TOKEN: 'DECOY' });
  const { host, root, home, state, worktree } = world;
  const project = join(root, 'project');
  put(home, {
    '.ssh/id_ed25519': 'DECOY',
    '.local/share/keyrings/login': 'DECOY',
    '.cargo/credentials.toml': 'DECOY',
  });
  put(state, { 'state.db': 'DECOY', 'worktrees/PAY-2/work': 'DECOY', 'clone/objects/one': 'git data\n' });
  put(project, { '.env': 'DECOY', 'lanes.config.yaml': 'DECOY' });
  put(root, { 'elsewhere/notes': 'DECOY' });
  put(worktree, { '.git/config': 'original', 'a.txt': 'hello\n' });
  host.sandbox = await realSandbox({
    hidden: [state, join(project, '.env'), join(project, 'lanes.config.yaml')],
  });

  const readable = [join(state, 'clone/objects')];
  const sh = (line, changes = {}) =>
    createShell(host).run(
      { line, worktree, env: {}, timeoutMs: 60_000, network: true, readable, ...changes },
      never,
    );
  const agent = (command, changes = {}, signal = never) =>
    createAgent({ kind: 'command', command, env: {} }, host).run(
      agentRequest(worktree, { readable, ...changes }),
      signal,
    );
  const onPath = (...folders) => (host.env.PATH = [...folders, host.env.PATH].join(':'));
  const decoysSeen = async () => (await sh(`grep -rsl DECOY ${root} /proc/[0-9]*/environ`)).output;
  return { ...world, project, sh, agent, onPath, decoysSeen };
}

test('a command reads the worktree and its git data, and no decoy', async () => {
  const { host, state, sh, decoysSeen } = await setUp();
  expect((await sh(`cat a.txt ${state}/clone/objects/one`)).output).toBe('hello\ngit data\n');
  expect(await decoysSeen()).toBe('');
  expect((await sh(`test -e /proc/${process.pid}/environ`)).exitCode).toBe(1);

  host.sandbox = null;
  expect((await decoysSeen()).split('\n').length).toBeGreaterThan(8);
});

test('hidden paths stay hidden inside a readable folder, under any name', async () => {
  const { host, root, project, state, sh } = await setUp();
  symlinkSync(project, join(root, 'alias'));
  host.sandbox.readable = [root, join(root, 'alias')];
  const secrets = `${project}/.env ${root}/alias/.env ${state}/state.db ${state}/worktrees/PAY-2/work ~/.ssh/id_ed25519`;
  expect((await sh(`cat ${secrets} a.txt 2>/dev/null`)).output).toBe('hello\n');
  expect((await sh(`cat ${root}/elsewhere/notes`)).output).toBe('DECOY');
});

test("a command's writes reach only the worktree and what config lists, and an agent's never .git", async () => {
  const { host, root, home, state, worktree, sh, agent } = await setUp();
  mkdirSync(join(root, 'cache'));
  host.sandbox.writable = [join(root, 'cache')];
  const outside = [home, root, state, join(state, 'clone/objects')];

  await sh(`for dir in . ${root}/cache ${outside.join(' ')}; do touch $dir/new; done; mv .git gone`);
  await agent(['sh', '-c', 'echo x > .git/config; mv .git gone'], { access: 'write' });

  expect([worktree, join(root, 'cache'), ...outside].filter((dir) => existsSync(join(dir, 'new')))).toEqual([
    worktree,
    join(root, 'cache'),
  ]);
  expect(readFileSync(join(worktree, '.git/config'), 'utf8')).toBe('original');
  expect((await sh('touch ~/new "$TMPDIR/new"')).exitCode).toBe(0);
});

test("a program finds its control group as it would outside, which Java's metrics need", async () => {
  const { sh } = await setUp();
  expect((await sh('cat /proc/self/cgroup')).output).toBe(readFileSync('/proc/self/cgroup', 'utf8'));
});

test('an agent may open its prompt by name', async () => {
  const { agent } = await setUp();
  expect(await agent(['sh', '-c', 'cat /dev/stdin'])).toMatchObject({ text: 'Do the task.' });
});

test('an agent with read access cannot change the worktree', async () => {
  const { worktree, agent } = await setUp();
  const result = await agent(['sh', '-c', 'touch new; echo x > a.txt; cat a.txt'], { access: 'read' });
  expect(result).toMatchObject({ kind: 'answered', text: 'hello\n' });
  expect(existsSync(join(worktree, 'new'))).toBe(false);
});

test("what setup leaves in the home is there for the worktree's next command, and goes with the worktree", async () => {
  const { host, worktree, sh, agent } = await setUp();
  await sh('mkdir ~/.m2 && echo jar > ~/.m2/dependency');
  expect((await sh('cat ~/.m2/dependency')).output).toBe('jar\n');
  expect(await agent(['sh', '-c', 'cat ~/.m2/dependency'])).toMatchObject({ kind: 'failed' });

  rmSync(worktree, { recursive: true });
  await endOrphans(host);
  expect(readdirSync(host.scratchDir)).toEqual([]);
});

test('toolchains in the home work, and show nothing else of it', async () => {
  const { home, sh, onPath, decoysSeen } = await setUp();
  put(home, {
    '.nvm/versions/node/v20/lib/node_modules/tool/cli.js':
      '#!/usr/bin/env node\nconsole.log(require("dependency"))',
    '.nvm/versions/node/v20/lib/node_modules/dependency/index.js': 'module.exports = "nvm"',
    '.nvm/versions/node/v20/bin/.keep': '',
    '.pyenv/shims/shimmed': `#!/bin/sh\nexec ${home}/.pyenv/versions/3.12/bin/real`,
    '.pyenv/versions/3.12/bin/real': '#!/bin/sh\necho pyenv',
    '.cargo/bin/proxied': '#!/bin/sh\nexec ~/.rustup/toolchains/stable/bin/real',
    '.rustup/toolchains/stable/bin/real': '#!/bin/sh\necho rustup',
    '.local/pipx/venvs/app/bin/app': `#!/bin/sh\ncat ${home}/.local/pipx/venvs/app/lib/data`,
    '.local/pipx/venvs/app/lib/data': 'pipx\n',
    '.local/bin/.keep': '',
  });
  symlinkSync('../lib/node_modules/tool/cli.js', join(home, '.nvm/versions/node/v20/bin/tool'));
  symlinkSync('versions/node/v20', join(home, '.nvm/current'));
  symlinkSync(join(home, '.local/pipx/venvs/app/bin/app'), join(home, '.local/bin/app'));
  onPath(...['.nvm/current/bin', '.pyenv/shims', '.cargo/bin', '.local/bin'].map((path) => join(home, path)));

  expect(await decoysSeen()).toBe('');
  expect((await sh('tool; shimmed; proxied; app')).output).toBe('nvm\npyenv\nrustup\npipx\n');
});

test("Python finds pip's user site and a virtual environment", async () => {
  const { host, home, sh, onPath } = await setUp();
  const python = (program, ...args) =>
    execFileSync(program, args, { env: host.env, encoding: 'utf8' }).trim();
  put(python('python3', '-c', 'import site; print(site.getusersitepackages())'), {
    'mine.py': 'print("user site")',
  });
  expect((await sh('python3 -c "import mine"')).output).toBe('user site\n');

  python('python3', '-m', 'venv', '--without-pip', join(home, 'venv'));
  onPath(join(home, 'venv/bin'));
  put(python('python3', '-c', 'import site; print(site.getsitepackages()[0])'), {
    'mine.py': 'print("venv")',
  });
  expect((await sh('python3 -c "import mine"')).output).toBe('venv\n');
});

test('a link in the worktree does not make its target readable by being on PATH', async () => {
  const { home, worktree, onPath, sh } = await setUp();
  symlinkSync(join(home, '.ssh'), join(worktree, 'tools'));
  mkdirSync(join(worktree, 'bin'));
  symlinkSync(join(home, '.ssh/id_ed25519'), join(worktree, 'bin/key'));
  onPath(join(worktree, 'tools'), join(worktree, 'bin'));
  expect((await sh('cat tools/id_ed25519 bin/key 2>/dev/null')).output).toBe('');
});

test("an agent's script loads its neighbours and packages, but not the config beside it", async () => {
  const { root, project, agent } = await setUp();
  put(root, { 'node_modules/library/index.js': 'module.exports = "library"' });
  put(project, {
    'review.js':
      'console.log(require("./rules.js"), require("library")); require("fs").readFileSync(`${__dirname}/.env`)',
    'rules.js': 'module.exports = "rules"',
  });
  const result = await agent(['node', join(project, 'review.js')]);
  expect(result.transcript).toMatch(/^rules library\n[^]*ENOENT/);
});

test('a script kept in the home itself does not open the home', async () => {
  const { host, home, agent } = await setUp();
  put(home, { review: '#!/bin/sh\nls -A ~' });
  expect(await agent([join(home, 'review')])).toMatchObject({ text: 'review\n' });
  const spec = { kind: 'command', command: [join(home, 'review')], env: {} };
  expect(await agentPresence(spec, host, never)).toMatchObject({ level: 'pass' });
});

test('a program that the sandbox hides is an outage, and fails doctor', async () => {
  const { host, state, agent } = await setUp();
  put(state, { review: '#!/bin/sh\necho {}' });
  const spec = { kind: 'command', command: [join(state, 'review')], env: {} };
  expect(await agent(spec.command)).toMatchObject({ kind: 'unavailable' });
  expect(await agentPresence(spec, host, never)).toMatchObject({ level: 'failure' });
});

test('without the network a command still has a loopback of its own', async () => {
  const { sh, agent } = await setUp();
  const server = createServer((_, response) => response.end()).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  const visit = `node -e "fetch('http://127.0.0.1:${server.address().port}').then(() => process.exit())"`;
  const own = `node -e "net.createServer().listen(4000, () => net.connect(4000, '127.0.0.1', process.exit))"`;

  expect((await sh(visit)).exitCode).toBe(0);
  expect((await agent(['sh', '-c', visit])).kind).toBe('answered');
  expect((await sh(visit, { network: false })).output).toContain('ECONNREFUSED');
  expect((await sh(own, { network: false })).exitCode).toBe(0);
});

test('SIGTERM reaches the program, which has time to tidy up', async () => {
  const { worktree, agent } = await setUp();
  const stop = new AbortController();
  const script = 'trap "sleep 0.2; echo tidied; exit" TERM; touch ready; while :; do sleep 0.05; done';
  const running = agent(['sh', '-c', script], {}, stop.signal);
  await expect.poll(() => existsSync(join(worktree, 'ready')), { timeout: 30_000 }).toBe(true);
  stop.abort();
  expect((await running).transcript).toContain('tidied');
});

test('a bubblewrap that is absent or cannot work is reported with its remedy', async () => {
  const { root } = createHost();
  expect(await findSandbox({ PATH: root })).toEqual({
    missing: expect.stringContaining('Install bubblewrap'),
  });
  put(root, { bwrap: '#!/bin/sh\necho "bwrap: No permissions to create a namespace" >&2; exit 1' });
  expect(await findSandbox({ PATH: root })).toEqual({
    missing: expect.stringMatching(/No permissions.*user namespaces/),
  });
});

test('ps, which stands in for /proc on macOS, tells the same story', async () => {
  const [{ pid, parent, group }] = await listProcesses(process.pid);
  const [own] = await listFromPs(process.pid);
  expect(own).toMatchObject({ pid, parent, group });
  expect(await listFromPs()).toContainEqual(own);
});
