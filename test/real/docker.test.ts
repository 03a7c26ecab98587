// No image is built here. The Dockerfile's own steps run under bubblewrap, on this machine's /usr and Node 24.
import { once } from 'node:events';
import { cpSync, existsSync, mkdirSync, readFileSync, statSync } from 'node:fs';
import { createServer } from 'node:net';
import { dirname, join, posix, resolve } from 'node:path';
import { execa } from 'execa';
import { expect, onTestFinished, test, vi } from 'vitest';
import { parse, stringify } from 'yaml';
import { loadConfig } from '../../src/config/load.ts';
import { installed } from '../support/installed.ts';
import { offlineNpm, ONE_FILE_AGENT, packageTools, pathWith, TICKET } from '../support/package-tools.ts';
import { tempDir } from '../support/temp-dir.ts';
import { writeFiles } from '../support/world/agents.ts';
import { createOrigin, SAMPLE_FILES } from '../support/world/origin.ts';

const linesOf = (file) =>
  readFileSync(file, 'utf8')
    .replaceAll('\\\n', '')
    .split('\n')
    .filter((line) => /^[^#]/.test(line));

/** A stage's own files lie under `root`. Its user is the same in every step, since only one id can be mapped. */
function newStage(root) {
  for (const folder of ['opt', 'src', 'var/lib', 'config', 'home/node', 'tmp'])
    mkdirSync(join(root, folder), { recursive: true });
  const node = installed('LANEKEEPER_NODE24');
  const stage = { root, cwd: '/', env: { PATH: pathWith(node), HOME: '/home/node' }, settings: {} };
  const system = ['/usr', '/bin', '/sbin', '/lib', '/lib64', '/etc', dirname(dirname(node))];
  stage.run = (command, { env, mounts = [], ...options } = {}) =>
    execa(
      'bwrap',
      [
        ['--unshare-user', '--uid', '1000', '--gid', '1000', '--die-with-parent', '--bind', root, '/'],
        system.flatMap((path) => ['--ro-bind-try', path, path]),
        ['--dev', '/dev', '--bind', '/proc', '/proc', ...mounts, '--chdir', stage.cwd, '--', ...command],
      ].flat(),
      { env: { ...stage.env, ...env }, extendEnv: false, ...options },
    );
  return stage;
}

async function followDockerfile(dir) {
  const context = join(dir, 'context');
  for (const line of linesOf('.dockerignore').filter(
    (one) => one.startsWith('!') && existsSync(one.slice(1)),
  ))
    cpSync(line.slice(1), join(context, line.slice(1)), { recursive: true });
  const stages = new Map();
  const offline = { env: offlineNpm(), mounts: ['--unshare-net', '--bind', packageTools(), packageTools()] };
  let stage;

  for (const line of linesOf('docker/Dockerfile')) {
    const [instruction, ...words] = line.split(/\s+/);
    const rest = line.slice(instruction.length).trim();
    if (instruction === 'FROM') {
      stage = newStage(join(dir, `stage-${stages.size}`));
      stages.set(`--from=${words[2]}`, stage);
    } else if (instruction === 'RUN' && rest.startsWith('apt-get')) {
      // The step needs root and a network. The machine must have the same packages, which the rest then uses.
      await execa('dpkg-query', [
        '--show',
        ...words
          .slice(words.indexOf('install') + 1, words.lastIndexOf('&&'))
          .filter((word) => !word.startsWith('-')),
      ]);
    } else if (instruction === 'RUN') {
      await stage.run(['/bin/sh', '-c', rest], offline);
    } else if (instruction === 'COPY') {
      const from = stages.has(words[0]) ? stages.get(words.shift()).root : context;
      const target = join(stage.root, posix.resolve(stage.cwd, words.pop()));
      for (const path of words) {
        const to = statSync(join(from, path)).isDirectory() ? target : join(target, path);
        cpSync(join(from, path), to, { recursive: true, verbatimSymlinks: true });
      }
    } else if (instruction === 'ENV') {
      for (const [name, value] of words.map((word) => word.split('=')))
        stage.env[name] = value.replace('$PATH', stage.env.PATH);
    } else if (instruction === 'WORKDIR') {
      stage.cwd = rest;
    } else {
      stage.settings[instruction] = rest;
    }
  }
  return stage;
}

test(
  "the Dockerfile's steps give a daemon that builds a ticket in the sandbox, reports its health and stops cleanly",
  { timeout: 900_000 },
  async () => {
    const image = await followDockerfile(tempDir());
    const { ENTRYPOINT, CMD, HEALTHCHECK, VOLUME, USER } = image.settings;
    expect(USER).toBe('1000:1000');
    const pinned = /claude-code@([\d.]+)/.exec(readFileSync('scripts/install-coding-clis.sh', 'utf8'))[1];
    const version = await image.run(['/opt/coding-cli/bin/claude', '--version'], {
      mounts: ['--unshare-net'],
    });
    expect(version.stdout).toContain(pinned);

    const folder = join(image.root, image.cwd);
    const { stateDir, sandbox, http } = parse(readFileSync('docker/config/lanes.config.yaml', 'utf8'));
    writeFiles(folder, {
      'lanes.config.yaml': stringify({
        stateDir,
        sandbox,
        http: { ...http, host: '127.0.0.1' },
        pollInterval: '1s',
        agents: { writer: { kind: 'command', command: ['node', './agent/index.cjs'] } },
        lanes: { api: { repo: './api.git', commands: { test: 'node run-tests.js' } } },
      }),
      '.env': `LANEKEEPER_HTTP_TOKEN=${'t'.repeat(24)}\n`,
      'agent/index.cjs': ONE_FILE_AGENT,
      'ticket.md': TICKET,
    });
    createOrigin(folder, SAMPLE_FILES, { PATH: process.env.PATH });
    image.env.LANEKEEPER_PORT = String(await freePort());
    const lanekeeper = async (...args) => (await image.run([...JSON.parse(ENTRYPOINT), ...args])).stdout;
    const health = async () =>
      (await image.run(JSON.parse(HEALTHCHECK.split(' CMD ')[1]), { reject: false })).exitCode;
    const eventually = (check) => vi.waitFor(check, { timeout: 180_000, interval: 1000 });
    expect(await health()).toBe(1);

    // The shell leaves its id, which becomes the init process's, for the signal that `docker stop` sends.
    const command = [...JSON.parse(ENTRYPOINT), ...JSON.parse(CMD)];
    const daemon = image.run(['/bin/sh', '-c', 'echo $$ >/tmp/init; exec "$@"', 'sh', ...command], {
      reject: false,
    });
    onTestFinished(() => void daemon.kill());
    const endedEarly = daemon.then(({ stderr }) => Promise.reject(new Error(stderr)));
    const whileRunning = (check) => Promise.race([eventually(check), endedEarly]);
    await whileRunning(async () => expect(await health()).toBe(0));

    const key = (await lanekeeper('submit', 'ticket.md')).split('\n').at(-1);
    await whileRunning(() => statSync(join(image.root, VOLUME, 'tickets', key, `${key}-plan-v1.md`)));
    await lanekeeper('approve', key);
    await whileRunning(async () => expect(await lanekeeper('status')).toMatch(/CODE REVIEW/));

    process.kill(Number(readFileSync(join(image.root, 'tmp/init'), 'utf8')), 'SIGTERM');
    expect((await daemon).exitCode).toBe(0);
    expect(await health()).toBe(1);
  },
);

async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

test("the compose file is valid, and it, the image and the sample config agree on the state's place and the port", async () => {
  const { stdout } = await execa(packageTools('linters/bin/docker-compose'), [
    '--file=docker/compose.yaml',
    'config',
    '--format=json',
  ]);
  const { build, ports, volumes } = JSON.parse(stdout).services.lanekeeper;
  expect(resolve(build.context, build.dockerfile)).toBe(resolve('docker/Dockerfile'));

  const imageEnv = linesOf('docker/Dockerfile')
    .filter((line) => line.startsWith('ENV '))
    .flatMap((line) =>
      line
        .split(' ')
        .slice(1)
        .map((word) => word.split('=')),
    );
  const { config } = await loadConfig(
    join(volumes.find(({ target }) => target === '/config').source, 'lanes.config.yaml'),
    {
      ...Object.fromEntries(imageEnv),
      LANEKEEPER_HTTP_TOKEN: 't'.repeat(24),
      JIRA_URL: 'https://jira.example.com',
      JIRA_EMAIL: 'bot@example.com',
      JIRA_API_TOKEN: 'jira-token',
      GITHUB_TOKEN: 'github-token',
      REPO_URL_API: 'https://git.example.com/acme/api.git',
    },
  );
  expect(volumes).toContainEqual(expect.objectContaining({ type: 'volume', target: config.stateDir }));
  expect(ports).toMatchObject([{ host_ip: '127.0.0.1', target: config.http.port }]);
});

test('systemd finds nothing to say about the unit', async () => {
  const dir = tempDir();
  // It checks that the program exists.
  const unit = readFileSync('docker/lanekeeper.service', 'utf8').replace(
    '/usr/local/bin/lanekeeper',
    process.execPath,
  );
  writeFiles(dir, { 'lanekeeper.service': unit });
  const { all } = await execa('systemd-analyze', ['verify', join(dir, 'lanekeeper.service')], { all: true });
  expect(all).toBe('');
});
