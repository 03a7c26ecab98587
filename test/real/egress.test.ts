import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, renameSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:https';
import { join } from 'node:path';
import { expect, inject, onTestFinished, test } from 'vitest';
import { createShell } from '../../src/adapters/process/shell.ts';
import { startForwardProxy, startServer } from '../support/forward-proxy.ts';
import { tempDir } from '../support/temp-dir.ts';
import { createWorld } from '../support/world/index.ts';
import { createHost, never, put, realSandbox } from '../unit/process/host.ts';

async function limitedShell(env = {}) {
  const { host, worktree, home, state } = createHost(env);
  Object.assign(host, {
    hookEntry: join(inject('buildDir'), 'hook.js'),
    sandbox: await realSandbox({ hidden: [state] }),
  });
  const sh = (allow, line, more = {}) =>
    createShell(host).run(
      { line, worktree, env: {}, timeoutMs: 60_000, network: true, readable: [], allow, ...more },
      never,
    );
  return { sh, home, worktree };
}

const getting = (url) => `node -e 'fetch("${url}").then((answer) => answer.text()).then(console.log)'`;

async function startTlsServer() {
  const dir = tempDir();
  const [key, cert] = [join(dir, 'key.pem'), join(dir, 'cert.pem')];
  const subject = ['-subj', '/CN=git.corp.test', '-addext', 'subjectAltName=DNS:git.corp.test'];
  execFileSync(
    'openssl',
    ['req', '-x509', '-newkey', 'rsa:2048', '-nodes', '-keyout', key, '-out', cert, ...subject],
    { stdio: 'ignore' },
  );
  const server = createServer({ key: readFileSync(key), cert: readFileSync(cert) }, (_, response) =>
    response.end('secure'),
  );
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return { cert, host: `git.corp.test:${server.address().port}` };
}

test('a listed port is reached with or without the proxy, and any other is refused and recorded', async () => {
  const { sh } = await limitedShell();
  const [listed, other] = [await startServer(), await startServer()];

  for (const line of [`curl -sS ${listed.url}`, `curl -sS --noproxy '*' ${listed.url}`, getting(listed.url)])
    expect(await sh([listed.address], line)).toMatchObject({
      exitCode: 0,
      output: expect.stringContaining('hello'),
      refused: [],
    });
  for (const line of [`curl -s ${other.url}`, `curl -sS --noproxy '*' ${other.url}`, getting(other.url)]) {
    const { exitCode, refused } = await sh([listed.address, '127.0.0.1', 'localhost'], line);
    expect([exitCode > 0, refused], line).toEqual([true, [other.address]]);
  }

  expect(other.seen).toEqual([]);
  expect((await sh([listed.address], `curl -s ${listed.url}`, { network: false })).exitCode).toBe(7);
});

test("a test's own server, its exit code and its NODE_OPTIONS are as without a list", async () => {
  const { sh, worktree } = await limitedShell();
  put(worktree, {
    'first.cjs': 'console.log("loaded");',
    'serve.cjs': `require('http').createServer((q, r) => q.pipe(r)).listen(4567, '127.0.0.1');`,
  });
  const line = `node serve.cjs & until curl -s -d echo localhost:4567; do sleep 0.1; done; kill $!; exit 3`;

  expect(await sh([], line, { env: { NODE_OPTIONS: '-r ./first.cjs' } })).toMatchObject({
    exitCode: 3,
    output: 'loaded\necho',
  });
});

test("names go on through the company's proxy, but a wildcard never leads to this machine", async () => {
  const [proxy, plain, secure] = [await startForwardProxy(), await startServer(), await startTlsServer()];
  const { sh } = await limitedShell({
    HTTPS_PROXY: proxy.url,
    NO_PROXY: 'localhost',
    CURL_CA_BUNDLE: secure.cert,
  });
  const allow = [secure.host, `*.corp.test:${plain.port}`, `*.localhost:${plain.port}`];
  const get = (url) => sh(allow, `curl -sf ${url}`);

  expect(await get(`https://${secure.host}`)).toMatchObject({ output: 'secure' });
  expect(await get(`http://Files.CORP.test:${plain.port}/a?b`)).toMatchObject({ output: 'hello' });
  for (const host of [
    `corp.test:${plain.port}`,
    `evilcorp.test:${plain.port}`,
    `app.localhost:${plain.port}`,
    'git.corp.test',
  ])
    expect(await get(`http://${host}`)).toMatchObject({ exitCode: 22, refused: [host] });

  expect(proxy.asked).toEqual([secure.host, `files.corp.test:${plain.port}`]);
  expect(plain.seen).toEqual(['/a?b']);
  expect((await sh(allow, 'env')).output).not.toContain('dana');
});

test("a preset follows the user's own registry", async () => {
  const [npm, pypi] = [await startServer('{}'), await startServer()];
  const { sh, home } = await limitedShell({ NPM_CONFIG_REGISTRY: npm.url });
  put(home, { '.config/pip/pip.conf': `[global]\r\nindex-url = ${pypi.url}/simple\r\n` });

  expect(await sh(['npm'], 'npm ping --no-update-notifier')).toMatchObject({ exitCode: 0 });
  expect(await sh(['npm'], `curl -s ${pypi.url}`)).toMatchObject({ refused: [pypi.address] });
  expect(await sh(['pypi'], `curl -s ${pypi.url}`)).toMatchObject({ output: 'hello' });
});

test('Maven, which ignores the proxy variables, reaches its mirror', async () => {
  const [proxy, mirror] = [await startForwardProxy(), await startServer()];
  const { sh, home, worktree } = await limitedShell({ HTTPS_PROXY: proxy.url });
  const settings = `<settings><mirrors><mirror><id>corp</id><mirrorOf>*</mirrorOf><url>http://maven.corp.test:${mirror.port}/</url></mirror></mirrors></settings>`;
  put(home, { '.m2/settings.xml': settings });
  put(worktree, { 'settings.xml': settings });

  await sh(['maven'], 'mvn -B -s settings.xml -Dmaven.repo.local=repository acme:plugin:1:goal');

  expect(mirror.seen).toContain('/acme/plugin/1/plugin-1.pom');
});

test("a test's request to an unlisted port is refused and named on the ticket, and the line that it gives lets the ticket through", async () => {
  const database = await startServer();
  const world = await createWorld({
    config: { sandbox: 'required', egress: { allow: ['npm'] } },
    lane: { commands: { test: `curl -s ${database.url} && node run-tests.js` } },
  });
  const model = world.agent.command.at(-1);

  await world.build('PAY-7');
  const [, line] = /egress\.allow[^]*?- "(.*)"/.exec(
    world.said('PAY-7').find((text) => text.includes('may need more of the network')),
  );
  expect([line, database.seen]).toEqual([database.address, []]);

  world.configure(
    {},
    {
      egress: { allow: [line] },
      commands: { test: `curl -s ${database.url} && node run-tests.js`, lint: `! curl -s ${model}` },
    },
  );
  await world.settle();

  expect(world.jira.status('PAY-7'), world.lastSaid('PAY-7')).toBe('Code Review');
  expect((await world.cli('doctor', '--run')).stdout).toMatch(
    /Allow-list.*npm, 127[^]*a call.*answered inside the sandbox/,
  );
});

test('a certificate that is not trusted names NODE_EXTRA_CA_CERTS, with which the request goes through the proxy', async () => {
  const [proxy, secure] = [await startForwardProxy(), await startTlsServer()];
  const world = await createWorld({ config: { tracker: { url: `https://${secure.host}` } } });
  const run = async (env) =>
    (await world.spawnBuilt(['run', '--once'], { env: { https_proxy: proxy.url, ...env } }).ended).stderr;

  expect(await run({})).toContain('NODE_EXTRA_CA_CERTS');
  expect(await run({ NODE_EXTRA_CA_CERTS: secure.cert })).toContain('is not JSON');
});

test('an agent whose script lies beside the config cannot read a `.env` that is saved, or first made, while it runs', async () => {
  for (const existed of [true, false]) {
    const world = await createWorld({ config: { sandbox: 'required' } });
    // A folder that holds the home is not shown at all.
    world.env.HOME = tempDir();
    const [script, env] = [join(world.dir, 'agent.sh'), join(world.dir, '.env')];
    const read = `cat ${env} ${env}.new ${env}~ ${world.configFile} ${world.dir}/notes.txt`;
    put(world.dir, {
      'notes.txt': 'neighbour\n',
      '.env~': 'A=DECOY',
      'agent.sh': `#!/bin/sh\n"$@" >/dev/null </dev/null\n${read} 2>/dev/null | "$@"\n`,
    });
    if (existed) writeFileSync(env, 'A=DECOY\n');
    world.scripts.planner = [
      () => {
        for (const file of [env, world.configFile]) {
          writeFileSync(`${file}.new`, file === env ? 'A=DECOY\n' : `${readFileSync(file, 'utf8')}# DECOY\n`);
          renameSync(`${file}.new`, file);
        }
      },
    ];
    world.configure({ agents: { writer: { kind: 'command', command: [script, ...world.agent.command] } } });

    await world.plan('PAY-7');

    expect(world.calls('planner')[1].prompt).toBe('neighbour\n');
  }
});
