import { spawn } from 'node:child_process';
import { join } from 'node:path';
import { expect, inject, onTestFinished, vi } from 'vitest';
import { installForNode24 } from './node24-install.ts';
import { node24 } from './postgres.ts';
import { createWorld } from './world/index.ts';

/** A world whose config names a new database. Each worker is the built command on Node 24, with its own state folder. */
export async function createFleet(postgres, { config = {}, ...options } = {}) {
  const url = await postgres.createDatabase();
  const store = { kind: 'postgres', url: '${DATABASE_URL}', lease: '10s' };
  const world = await createWorld({
    ...options,
    config: { store, stateDir: '${STATE_DIR}', pollInterval: '300ms', ...config },
  });
  Object.assign(world.env, { DATABASE_URL: url, STATE_DIR: world.stateDir });
  const cli = installForNode24(inject('buildDir'), join(world.dir, 'installed'));
  const workers = [];

  function startWorker(name, ...args) {
    const stateDir = join(world.dir, name);
    const command = [cli, 'run', '--config', world.configFile, ...args];
    const child = spawn(node24(), command, { cwd: world.dir, env: { ...world.env, STATE_DIR: stateDir } });
    const worker = {
      name,
      child,
      log: '',
      ended: new Promise((done) => child.on('close', done)),
      /** Whether an agent's call came from this worker. */
      made: (call) => call.cwd.startsWith(`${stateDir}/`),
      leads: () => worker.log.includes('"leading"'),
      async stop() {
        child.kill('SIGTERM');
        expect(await worker.ended, worker.log).toBe(0);
      },
    };
    child.stderr.on('data', (chunk) => (worker.log += chunk));
    workers.push(worker);
    onTestFinished(async () => {
      child.kill('SIGCONT');
      child.kill('SIGTERM');
      await worker.ended;
    });
    return worker;
  }

  const lastWords = () =>
    workers.map(({ name, log }) => `${name}:\n${log.split('\n').slice(-15).join('\n')}`).join('\n');

  return {
    ...world,
    url,
    startWorker,
    /** One `run --once` on that worker's state folder, which must succeed. */
    async pass(name) {
      const worker = startWorker(name, '--once');
      expect(await worker.ended, worker.log).toBe(0);
      return worker;
    },
    until: (condition, timeout = 120_000) =>
      vi
        .waitUntil(condition, { timeout, interval: 50 })
        .catch((error) => expect.fail(`${error.message} ${String(condition)}\n${lastWords()}`)),
    status: async () => JSON.parse((await world.cli('status', '--json')).stdout),
    /** Files a ticket whose pull request is its own. */
    fileAlone: (key, fields) => world.file(key, { epic: undefined, ...fields }),
    awaitsApproval: (key) => world.jira.status(key) === 'In Planning' && world.said(key).length > 0,
    isInReview: (key) => world.jira.status(key) === 'Code Review',
  };
}
