import { execFile, execFileSync, spawn, spawnSync } from 'node:child_process';
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { startFakeGitHub } from '../test/support/fake-forges/github.ts';
import { startFakeJira } from '../test/support/fake-jira/index.ts';
import { createOrigin, SAMPLE_FILES } from '../test/support/world/origin.ts';

export const CLI = resolve('dist/cli.js');
export const AGENT = resolve('bench/agent.cjs');

export const median = (values) => values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];

export async function until(condition, everyMs = 2) {
  const deadline = Date.now() + 30 * 60_000;
  while (!condition()) {
    if (Date.now() > deadline) throw new Error(`Gave up waiting for ${condition}`);
    await sleep(everyMs);
  }
}

/**
 * The built daemon against a loopback Jira and GitHub, and a real origin of `files` files. With `isOnThisMachine` it
 * has your home and variables, and so your toolchains.
 */
export async function withRig(
  { config = {}, lane = {}, files = 200, agentEnv = {}, isOnThisMachine = false },
  measure,
) {
  const dir = realpathSync(mkdtempSync(join(tmpdir(), 'lanekeeper-bench-')));
  const [home, logs] = ['home', 'logs'].map((name) => (mkdirSync(join(dir, name)), join(dir, name)));
  const env = {
    ...(isOnThisMachine ? process.env : { PATH: process.env.PATH, HOME: home }),
    GIT_CONFIG_NOSYSTEM: '1',
    LANEKEEPER_LOG: 'warn',
  };
  const modules = Array.from({ length: files }, (_, index) => [
    `lib/${index % 20}/module${index}.js`,
    `exports.value = ${index};\n`.repeat(40),
  ]);
  const origin = createOrigin(dir, { ...SAMPLE_FILES, ...Object.fromEntries(modules) }, env);
  const jira = await startFakeJira({ pageSize: 100 });
  const forge = await startFakeGitHub({ repositories: { 'acme/api': origin.path } });
  const log = join(logs, 'calls');
  const configFile = join(dir, 'lanes.config.yaml');
  const configure = (more = {}) => {
    const writer = {
      kind: 'command',
      command: [process.execPath, AGENT],
      env: { BENCH_LOG: log, ...agentEnv, ...more.agentEnv },
    };
    const api = {
      repo: origin.path,
      forgeRepo: 'acme/api',
      commands: { test: `echo test 0 >> ${log}; node run-tests.js` },
      ...lane,
      ...more.lane,
    };
    const settings = {
      pollInterval: '20ms',
      sandbox: 'off',
      sandboxPaths: { writable: [logs] },
      tracker: jira.config,
      forge: forge.config,
    };
    writeFileSync(
      configFile,
      JSON.stringify({
        stateDir: join(dir, 'state'),
        ...settings,
        agents: { writer },
        lanes: { api },
        ...config,
        ...more.config,
      }),
    );
  };
  configure();

  let daemon = null;
  const stop = async () => {
    if (daemon?.exitCode === null) await new Promise((ended) => daemon.on('close', ended).kill());
  };
  const killDaemon = () => daemon?.kill();
  process.once('exit', killDaemon);
  const rig = {
    dir,
    env,
    origin,
    jira,
    forge,
    log,
    configFile,
    configure,
    stop,
    start: () =>
      (daemon = spawn(process.execPath, [CLI, 'run', '--config', configFile], {
        env,
        stdio: ['ignore', 'ignore', 'inherit'],
      })),
    runOnce: (own) =>
      promisify(execFile)(process.execPath, [CLI, 'run', '--once', '--config', configFile], { env: own }),
    /** With that of the children that have ended. Linux only. */
    cpuMs: () =>
      readFileSync(`/proc/${daemon.pid}/stat`, 'utf8')
        .split(' ')
        .slice(13, 17)
        .reduce((sum, ticks) => sum + 10 * Number(ticks), 0),
    residentMiB: () =>
      Math.round(Number(execFileSync('ps', ['-o', 'rss=', '-p', String(daemon.pid)])) / 1024),
    /** `[role or 'test', start time]`, in order. */
    calls: () =>
      existsSync(log)
        ? readFileSync(log, 'utf8')
            .trim()
            .split('\n')
            .map((line) => line.split(' '))
        : [],
    file: (key, fields = {}) =>
      jira.create({
        key,
        summary: 'Reject negative refunds',
        description: '## Acceptance criteria\n\n- A negative amount is rejected',
        labels: ['api'],
        status: 'Ready for Planning',
        ...fields,
      }),
    isPlanned: (key) => jira.attachments(key).length > 0 && jira.property(key)?.stage === 'awaitApproval',
    /** Until the daemon has had no child, and little to do, for a while. */
    async untilQuiet() {
      let busy = { at: Date.now(), cpuMs: rig.cpuMs() };
      await until(() => {
        const hasChild = spawnSync('pgrep', ['-P', String(daemon.pid)]).status === 0;
        if (hasChild || rig.cpuMs() - busy.cpuMs > 80) busy = { at: Date.now(), cpuMs: rig.cpuMs() };
        return Date.now() - busy.at > 700;
      }, 40);
    },
    /** As when a person takes their time over the plan. */
    async planAndPrepare(key, comments = 0) {
      rig.file(key);
      for (let index = 0; index < comments; index++)
        jira.comment(key, `Remark number ${index} about refunds.`);
      await until(() => rig.isPlanned(key), 20);
      await rig.untilQuiet();
    },
    /** Leaves the wait for the next poll out of the figures. Gives the time of the approval. */
    approveAsAPollArrives: (key) =>
      new Promise((approved) => {
        const remove = jira.intercept(async ({ path }) => {
          if (!path.includes('/search')) return;
          remove();
          jira.move(key, 'Plan Approved');
          approved(Date.now());
        });
      }),
    status: (key) =>
      JSON.parse(
        execFileSync(process.execPath, [CLI, 'status', key, '--json', '--config', configFile], {
          env,
          encoding: 'utf8',
        }),
      ),
    profileOf(key) {
      const steps = rig
        .status(key)
        .events.filter(({ kind }) => kind === 'step')
        .map(({ data }) => data);
      return steps
        .slice(
          steps.findIndex(({ step }) => step === 'checkApproval'),
          steps.findIndex(({ step }) => step === 'publish') + 1,
        )
        .filter(({ durationMs }) => durationMs >= 10)
        .map(({ step, durationMs }) => `${step} ${durationMs}`)
        .join(', ');
    },
  };
  try {
    return await measure(rig);
  } finally {
    await stop();
    process.off('exit', killDaemon);
    await Promise.all([jira.close(), forge.close()]);
    rmSync(dir, { recursive: true, force: true });
  }
}
