import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { chownSync, existsSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { connect, createServer, type AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import pg from 'pg';
import { installed } from './installed.ts';

const NOBODY = 65_534;
export const PASSWORD = 'correct-horse-battery';

/** A Node on which pg-boss runs. */
export const node24 = () => installed('LANEKEEPER_NODE24');

async function freePort() {
  const probe = createServer();
  await once(probe.listen(0, '127.0.0.1'), 'listening');
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), 'close');
  return port;
}

/** A real PostgreSQL on loopback. Without `fsync` it survives its own crash, though not the machine's. */
export async function startPostgres({ fsync = false } = {}) {
  const bin = installed('LANEKEEPER_POSTGRES');
  const home = mkdtempSync(join(tmpdir(), 'lanekeeper-postgres-'));
  const [data, passwordFile, port] = [join(home, 'data'), join(home, 'password'), await freePort()];
  writeFileSync(passwordFile, PASSWORD);
  // PostgreSQL refuses to run as root.
  const isRoot = process.getuid?.() === 0;
  if (isRoot) chownSync(home, NOBODY, NOBODY);
  const options = { cwd: home, env: { PATH: process.env.PATH }, ...(isRoot && { uid: NOBODY, gid: NOBODY }) };
  const run = (program: string, ...args: string[]) =>
    promisify(execFile)(join(bin, program), ['--pgdata', data, ...args], options);

  const login = ['--username=lanekeeper', '--auth=scram-sha-256', `--pwfile=${passwordFile}`];
  await run('initdb', ...login, '--encoding=UTF8', '--no-locale', '--no-sync');
  const settings = `-p ${port} -c fsync=${fsync} -c listen_addresses=127.0.0.1 -c unix_socket_directories=`;
  const start = () => run('pg_ctl', 'start', '--wait', '--log', join(home, 'log'), '--options', settings);
  /** As in a crash: nothing is flushed, and no client is told. */
  const stop = () => run('pg_ctl', 'stop', '--wait', '--mode=immediate');
  await start();

  const urlOf = (name: string) => `postgres://lanekeeper:${PASSWORD}@127.0.0.1:${port}/${name}`;
  async function query(url: string, text: string) {
    const client = new pg.Client(url);
    await client.connect();
    return (await client.query(text).finally(() => client.end())).rows;
  }
  let databases = 0;
  return {
    start,
    stop,
    query,
    /** Gives the URL of a new, empty one. */
    async createDatabase() {
      const name = `fleet_${++databases}`;
      await query(urlOf('postgres'), `create database ${name}`);
      return urlOf(name);
    },
    async close() {
      if (existsSync(join(data, 'postmaster.pid'))) await stop();
      rmSync(home, { recursive: true, force: true, maxRetries: 3 });
    },
  };
}

/** A line to that database. While it is cut, what is sent is lost and neither end is told. */
export async function startRelay(databaseUrl: string) {
  const url = new URL(databaseUrl);
  const port = Number(url.port);
  const server = createServer((near) => {
    const far = connect(port, '127.0.0.1');
    for (const [from, to] of [
      [near, far],
      [far, near],
    ]) {
      from.on('data', (chunk) => relay.isCut || to.write(chunk));
      from.on('close', () => relay.isCut || to.destroy()).on('error', () => undefined);
    }
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  url.port = String((server.address() as AddressInfo).port);
  const relay = { url: url.href, isCut: false, close: () => void server.close() };
  return relay;
}
