import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { median, until, withRig } from './rig.ts';

const ROUNDS = 5;

/** The daemon, git, the parser and the critic's process, without the agent and the tests. */
function cpuAt(files) {
  return withRig({ files, config: { pollInterval: '500ms' } }, async (rig) => {
    const log = `${rig.log}-cpu`;
    const env = { NODE_OPTIONS: `--require ${resolve('bench/own-cpu.cjs')}`, BENCH_CPU_LOG: log };
    rig.configure({ agentEnv: env, lane: { env } });
    rig.start();
    const ownMs = () =>
      rig.cpuMs() -
      readFileSync(log, { encoding: 'utf8', flag: 'a+' })
        .split('\n')
        .reduce((sum, ms) => sum + Number(ms), 0);
    const rounds = [];
    // The first ticket also pays for the clone.
    for (let number = 0; number <= ROUNDS; number++) {
      const key = `PAY-${number + 1}`;
      const filed = ownMs();
      await rig.planAndPrepare(key);
      const approved = ownMs();
      rig.jira.move(key, 'Plan Approved');
      await until(() => rig.forge.pullRequests.length > number, 20);
      if (number > 0) rounds.push({ whole: ownMs() - filed, building: ownMs() - approved });
      rig.forge.merge(number + 1);
      await until(() => rig.jira.property(key).state === 'finished', 20);
      await rig.untilQuiet();
    }
    return {
      whole: median(rounds.map(({ whole }) => whole)),
      building: median(rounds.map(({ building }) => building)),
    };
  });
}

export async function manyFiles(report) {
  const [few, many] = [await cpuAt(2000), await cpuAt(20_000)];
  const ratio = (part) =>
    `${(many[part] / few[part]).toFixed(1)} (${Math.round(many[part])} ms; ${Math.round(few[part])} ms)`;
  report('Our CPU time for a ticket at 20,000 files, over that at 2,000', ratio('whole'), '2');
  report('The same from the approval on', ratio('building'), '');
}

/** More tickets like `key`, each with a pull request of its own, which a daemon takes on from their records. */
async function openLike(rig, key, keys) {
  const { number, repository, base, branch, title } = rig.forge.pullRequests.at(-1);
  const head = rig.origin.tip(branch);
  const input = keys.map((one) => `create refs/heads/${branch.replace(key, one)} ${head}\n`).join('');
  execFileSync('git', ['update-ref', '--stdin'], { cwd: rig.origin.path, input });
  const at = Date.now() - 3_600_000;
  for (const one of keys) {
    const pull = rig.forge.open({ repository, base, title, branch: branch.replace(key, one) });
    const record = JSON.parse(JSON.stringify(rig.jira.property(key)).replaceAll(key, one));
    record.pullRequest = {
      ...record.pullRequest,
      number: pull.number,
      url: record.pullRequest.url.replace(new RegExp(`${number}$`), pull.number),
    };
    rig.file(one, { status: 'Code Review', createdAt: at, updatedAt: at });
    rig.jira.setProperty(one, record);
  }
  const env = { ...rig.env, NODE_OPTIONS: `--require ${resolve('bench/no-pacing.cjs')}` };
  await rig.runOnce(env);
  const astray = keys.find((one) => rig.jira.status(one) !== 'Code Review');
  if (astray) throw new Error(`${astray} has left Code Review: ${rig.jira.comments(astray).at(-1)?.text}`);
}

export function manyPullRequests(report) {
  const [open, batch] = [Number(process.env.BENCH_TICKETS ?? 1000), 20];
  const keysFrom = (first, length) => Array.from({ length }, (_, index) => `PAY-${first + index}`);
  return withRig({ config: { pollInterval: '1s', limits: { checksGrace: '1ms' } } }, async (rig) => {
    const perMinute = async (keys) => {
      const wanted = rig.forge.pullRequests.length + keys.length;
      for (const key of keys) rig.file(key);
      rig.start();
      await until(() => keys.every(rig.isPlanned), 100);
      const startedAt = Date.now();
      for (const key of keys) rig.jira.move(key, 'Plan Approved');
      await until(() => rig.forge.pullRequests.length === wanted, 20);
      const tookMs = Date.now() - startedAt;
      await until(() => keys.every((key) => rig.jira.property(key).stage === 'follow'), 100);
      await rig.stop();
      return (keys.length * 60_000) / tookMs;
    };
    const none = await perMinute(keysFrom(101, batch));
    const [key] = /PAY-\d+/.exec(rig.forge.pullRequests.at(-1).branch);
    await openLike(rig, key, keysFrom(10_001, open - batch));
    const ratio = (many) => `${(many / none).toFixed(2)} (${many.toFixed(1)}; ${none.toFixed(1)})`;
    report(
      `Tickets a minute with ${open} pull requests open, over that with none`,
      ratio(await perMinute(keysFrom(201, batch))),
      '0.9',
    );
    rig.origin.push('main', { 'NOTES.md': 'Moved.\n' }, 'Add notes');
    report(
      'The same after a push to the base, when each is looked into again',
      ratio(await perMinute(keysFrom(301, batch))),
      '',
    );
  });
}
