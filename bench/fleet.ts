import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { installForNode24 } from '../test/support/node24-install.ts';
import { node24, startPostgres } from '../test/support/postgres.ts';
import { CLI, until, withRig } from './rig.ts';

const AGENT_MS = 10_000;
const TICKETS_PER_WORKER = 3;
const IDLE_SECONDS = 15;

/** One worker and then four, each with one slot and as many tickets, against an agent that only waits. */
export async function fleet(report) {
  const postgres = await startPostgres({ fsync: true });
  try {
    const [one, four] = [await measure(postgres, 1), await measure(postgres, 4)];
    const both = (figure, digits = 0) => `${one[figure].toFixed(digits)}, ${four[figure].toFixed(digits)}`;
    report('Tickets a minute: 1 worker, 4 workers', both('perMinute', 2), '');
    report('Four workers against one', `${(four.perMinute / one.perMinute).toFixed(2)} ×`, '3.5 × or more');
    report('A killed worker’s ticket goes on after', `${one.takeover.toFixed(0)} s`, 'under 60 s');
    report('Jira requests a ticket, without polls: 1, 4', both('jira'), '');
    report('of them writes: 1, 4', both('jiraWrites'), '');
    report('GitHub requests a ticket, without 304s: 1, 4', both('forge', 1), '');
    report('of them writes: 1, 4', both('forgeWrites', 1), '');
    report('Database transactions a ticket, with the idle ones: 1, 4', both('transactions'), '');
    report('Database growth a ticket: 1, 4', `${both('kib')} KiB`, '');
    report('Idle Jira requests a second: 1, 4', both('idleJira', 1), 'the same');
    report('Idle database transactions a second: 1, 4', both('idleTransactions'), '');
    report('Database connections: 1, 4', both('connections'), '');
  } finally {
    await postgres.close();
  }
}

async function measure(postgres, count) {
  const url = await postgres.createDatabase();
  const config = {
    store: { kind: 'postgres', url },
    stateDir: '${STATE_DIR}',
    concurrency: 1,
    pollInterval: '1s',
  };
  const database = async () => {
    const [row] = await postgres.query(
      url,
      `select (xact_commit + xact_rollback)::float8 as transactions, numbackends - 1 as connections,
              pg_database_size(datid)::float8 as bytes
       from pg_stat_database where datname = current_database()`,
    );
    return row;
  };

  return withRig({ config, agentEnv: { BENCH_AGENT_MS: AGENT_MS } }, async (rig) => {
    const { jira, forge } = rig;
    const cli = installForNode24(dirname(CLI), join(rig.dir, 'installed'));
    const workers = [];
    const startWorker = () => {
      const child = spawn(node24(), [cli, 'run', '--config', rig.configFile], {
        env: { ...rig.env, STATE_DIR: join(rig.dir, `worker-${workers.length}`) },
        stdio: ['ignore', 'ignore', 'inherit'],
      });
      workers.push({ child, ended: once(child, 'close') });
    };
    /** From a kill during the planner's call until a new worker makes that call again. */
    async function takeover() {
      const before = rig.calls().length;
      rig.file('PAY-900');
      await until(() => rig.calls().length > before, 50);
      const killedAt = performance.now();
      workers[0].child.kill('SIGKILL');
      startWorker();
      await until(() => rig.calls().length > before + 1, 50);
      return (performance.now() - killedAt) / 1000;
    }
    while (workers.length < count) startWorker();
    try {
      await until(() => jira.requests.some(({ path }) => path.includes('/search')), 50);
      await sleep(5000);
      const [started, requestsAtStart] = [await database(), jira.requests.length];
      await sleep(IDLE_SECONDS * 1000);
      const [idle, requestsWhenIdle] = [await database(), jira.requests.length];
      const idleJira = (requestsWhenIdle - requestsAtStart) / IDLE_SECONDS;

      const startedAt = performance.now();
      const keys = Array.from({ length: count * TICKETS_PER_WORKER }, (_, index) =>
        rig.file(`PAY-${index + 1}`),
      );
      const unapproved = new Set(keys);
      await until(() => {
        for (const key of [...unapproved].filter(rig.isPlanned)) {
          unapproved.delete(key);
          jira.move(key, 'Plan Approved');
        }
        return keys.every((key) => jira.status(key) === 'Code Review');
      }, 50);
      const seconds = (performance.now() - startedAt) / 1000;

      const done = await database();
      const asked = jira.requests.slice(requestsWhenIdle);
      const isWrite = ({ method, path }) => method !== 'GET' && !/search|bulkfetch/.test(path);
      const each = (total) => total / keys.length;
      return {
        perMinute: (keys.length / seconds) * 60,
        jira: each(asked.length - idleJira * seconds),
        jiraWrites: each(asked.filter(isWrite).length),
        forge: each(forge.requests.filter(({ status }) => status !== 304).length),
        forgeWrites: each(forge.requests.filter(isWrite).length),
        transactions: each(done.transactions - idle.transactions),
        kib: each(done.bytes - idle.bytes) / 1024,
        idleJira,
        idleTransactions: (idle.transactions - started.transactions) / IDLE_SECONDS,
        connections: done.connections,
        takeover: count === 1 ? await takeover() : null,
      };
    } finally {
      for (const { child } of workers) child.kill();
      await Promise.all(workers.map(({ ended }) => ended));
    }
  });
}
