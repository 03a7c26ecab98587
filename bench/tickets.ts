import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { AGENT, median, until, withRig } from './rig.ts';

const ROUNDS = 7;

/** Fetches, adds a worktree, starts Node twice, commits, runs the tests once and pushes. */
function bareScript(rig, key, agentEnv) {
  const script = `set -e
    git fetch -q ${rig.origin.path} main
    git worktree add -q -b bare-${key} ${join(rig.dir, key)} FETCH_HEAD
    cd ${join(rig.dir, key)}
    echo | LANEKEEPER_ROLE=writer node ${AGENT}
    echo | LANEKEEPER_ROLE=critic node ${AGENT}
    git add -A
    git -c user.name=Bench -c user.email=bench@example.com commit -qm ${key}
    node run-tests.js
    git push -q ${rig.origin.path} HEAD`;
  const env = { ...rig.env, ...agentEnv, LANEKEEPER_TICKET: key, BENCH_LOG: '/dev/null' };
  const startedAt = performance.now();
  execFileSync('sh', ['-c', script], { cwd: rig.origin.checkout, env });
  return performance.now() - startedAt;
}

function oneSize(report, label, { files = 200, lines = 20, comments = 5, sandbox = 'required', lane = {} }) {
  const agentEnv = { BENCH_DIFF_LINES: String(lines) };
  return withRig({ files, lane, agentEnv, config: { sandbox, pollInterval: '200ms' } }, async (rig) => {
    rig.start();
    const rounds = [];
    for (let number = 1; number <= ROUNDS; number++) {
      const key = `PAY-${number}`;
      await rig.planAndPrepare(key, comments);
      const before = rig.calls().length;
      const approvedAt = await rig.approveAsAPollArrives(key);
      await until(() => rig.forge.pullRequests.length === number);
      const tookMs = Date.now() - approvedAt;
      await sleep(500);
      const calls = rig.calls().slice(before);
      const startMs = Number(calls.find(([role]) => role === 'writer')[1]) - approvedAt;
      rounds.push({ tookMs, startMs, calls, bareMs: bareScript(rig, key, agentEnv) });
      // An unmerged pull request would be glanced at five times a second here, and slow the next round.
      rig.forge.merge(number);
      await until(() => rig.jira.property(key).state === 'finished');
    }
    const [tookMs, bareMs, startMs] = ['tookMs', 'bareMs', 'startMs'].map((name) =>
      median(rounds.map((round) => round[name])),
    );

    const tests = rounds[0].calls.filter(([role]) => role === 'test').length;
    report(`Poll to writer starting, ms${label}`, startMs, '500');
    report(
      `Approval to pull request, in bare scripts${label}`,
      `${(tookMs / bareMs).toFixed(1)} (${tookMs} ms; bare ${Math.round(bareMs)} ms)`,
      lane.mutants === 0 ? '4' : '',
    );
    report('Of that, ms in each step of the last ticket', rig.profileOf(`PAY-${ROUNDS}`), '');
    report(
      `Model calls and test runs after approval${label}`,
      `${rounds[0].calls.length - tests} and ${tests}`,
      '',
    );
  });
}

export function oneTicket(report) {
  return oneSize(report, ', no mutants', { lane: { mutants: 0 } });
}

export async function otherSizes(report) {
  await oneSize(report, '', {});
  await oneSize(report, ', no sandbox', { sandbox: 'off' });
  await oneSize(report, ', 2,000 files', { files: 2000 });
  await oneSize(report, ', 200 lines', { lines: 200 });
  await oneSize(report, ', 50 comments', { comments: 50 });
}

/** A slot counts as busy from its ticket's move to In Development until the pull request opens. */
export function slots(report) {
  const [tickets, concurrency, agentMs] = [40, 8, 5000];
  return withRig({ config: { concurrency, pollInterval: '1s' } }, async (rig) => {
    const keys = Array.from({ length: tickets }, (_, index) => rig.file(`PAY-${index + 1}`));
    rig.start();
    await until(() => keys.every(rig.isPlanned), 100);
    await rig.stop();
    rig.configure({ agentEnv: { BENCH_AGENT_MS: String(agentMs) } });
    for (const key of keys) rig.jira.move(key, 'Plan Approved');
    const startedAt = Date.now();
    rig.start();
    let [busyMs, sampledAt] = [0, startedAt];
    await until(() => {
      const opened = rig.forge.pullRequests.length;
      const begun = keys.filter((key) => rig.jira.status(key) !== 'Plan Approved').length;
      busyMs += (begun - opened) * (Date.now() - sampledAt);
      sampledAt = Date.now();
      return opened === tickets;
    }, 20);
    const share = (ms) => `${Math.round((100 * ms) / (concurrency * (sampledAt - startedAt)))}%`;
    report('8 slots busy, with 40 tickets and a 5 s agent', share(busyMs), '85%');
    report('8 slots waiting on the agent itself', share(tickets * 2 * agentMs), '');
  });
}

export function longLife(report) {
  const total = Number(process.env.BENCH_TICKETS ?? 1000);
  const batch = 10;
  return withRig({ files: 0, config: { pollInterval: '200ms' } }, async (rig) => {
    const sizes = [];
    rig.start();
    for (let done = 0; done < total; done += batch) {
      const keys = Array.from({ length: batch }, (_, index) => rig.file(`PAY-${done + index + 1}`));
      await until(() => keys.every(rig.isPlanned), 20);
      for (const key of keys) rig.jira.move(key, 'Plan Approved');
      await until(() => rig.forge.pullRequests.length === done + batch, 20);
      // Closing each by hand, rather than merging it, keeps the repository and its suite the same size.
      for (const key of keys) rig.jira.move(key, 'Done');
      await until(() => keys.every((key) => rig.jira.property(key).state === 'parked'), 20);
      if ((done + batch) % (total / 5) === 0) sizes.push(rig.residentMiB());
    }
    report(`Resident MiB after each fifth of ${total} tickets`, sizes.join(', '), 'level');
  });
}
