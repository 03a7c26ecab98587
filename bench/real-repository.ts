import { execFileSync, spawnSync } from 'node:child_process';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { parse } from 'yaml';
import { isTestFile } from '../src/basics/file-kinds.ts';
import { languageOf } from '../src/syntax/languages.ts';
import { CLI, median, until, withRig } from './rig.ts';

const AGENT = resolve('bench/replay-agent.cjs');

const git = (cwd, ...args) => execFileSync('git', args, { cwd, encoding: 'utf8', maxBuffer: 2 ** 30 });
const seconds = (ms) => `${(ms / 1000).toFixed(1)} s`;

/** The latest commit that edits code, adds to the tests, and touches nothing else but documents. */
function commitToReplay(repo) {
  for (const commit of git(repo, 'rev-list', '--no-merges', '--max-count=500', 'HEAD').trim().split('\n')) {
    const edits = git(repo, 'show', '--format=', '--numstat', '--no-renames', commit)
      .split('\n')
      .map((line) => line.split('\t'))
      .filter(([, , path]) => path && !/\.(md|rst)$/.test(path));
    const tests = edits.filter(([, , path]) => isTestFile(path));
    const onlyAdds = tests.length > 0 && tests.every(([, removed]) => removed === '0');
    if (onlyAdds && tests.length < edits.length && edits.every(([, , path]) => languageOf(path)))
      return commit;
  }
  throw new Error(
    `None of the last 500 commits of ${repo} only edits code and adds tests. Name one with --commit.`,
  );
}

/** What `init` finds. The linter is left out, as it is of the time that a ticket is compared with. */
function commandsFor({ dir, origin }) {
  const file = join(dir, 'init.yaml');
  const flags = [
    '--tracker',
    'local',
    '--forge',
    'local',
    '--lane',
    'api',
    '--lint',
    '',
    '--agent-command',
    'true',
  ];
  execFileSync(process.execPath, [CLI, 'init', '--config', file, '--repo', origin.path, ...flags], {
    stdio: 'ignore',
  });
  return parse(readFileSync(file, 'utf8')).lanes.api.commands;
}

/** In a plain clone with an empty home, as a sandbox has. */
function bareTimes({ dir, origin }, commands, number) {
  const [clone, home] = [join(dir, `plain-${number}`), join(dir, `plain-home-${number}`)];
  mkdirSync(home);
  git(dir, 'clone', '--quiet', origin.path, clone);
  const env = { RUSTUP_HOME: join(process.env.HOME, '.rustup'), ...process.env, HOME: home, CI: 'true' };
  const timed = (line) => {
    const startedAt = performance.now();
    const { status, stderr } = spawnSync('sh', ['-c', line ?? ''], {
      cwd: clone,
      env,
      encoding: 'utf8',
      maxBuffer: 2 ** 30,
    });
    if (status !== 0) throw new Error(`In a plain clone, \`${line}\` fails:\n${stderr}`);
    return performance.now() - startedAt;
  };
  return { installMs: timed(commands.setup), suiteMs: timed(commands.build) + timed(commands.test) };
}

async function oneTicket(rig, key) {
  const opened = rig.forge.pullRequests.length;
  await rig.planAndPrepare(key);
  const approvedAt = await rig.approveAsAPollArrives(key);
  await until(() => rig.forge.pullRequests.length > opened || rig.jira.status(key) === 'Escalated');
  const tookMs = Date.now() - approvedAt;
  if (rig.jira.status(key) === 'Escalated')
    throw new Error(`${rig.jira.comments(key).at(-1).text}\n\nName another commit with --commit.`);
  const events = rig.status(key).events.filter(({ at }) => at >= approvedAt);
  const runs = events.filter(({ kind }) => kind === 'command').map(({ data }) => data);
  const msOf = (some) => some.reduce((sum, { durationMs }) => sum + durationMs, 0);
  rig.jira.move(key, 'Done');
  await until(() => rig.jira.property(key).state === 'parked');
  return {
    tookMs,
    mutantsMs: msOf(events.map(({ data }) => data).filter(({ step }) => step === 'mutants')),
    suiteMs: msOf(runs.filter(({ trial }) => !trial)),
    ownTestsMs: msOf(runs.filter(({ trial }) => trial && !trial.includes('mutant'))),
    installs: runs.filter(({ command }) => command === 'setup').length,
    wholeRuns: runs.filter(({ command, files }) => command === 'test' && files === undefined).length,
    profile: rig.profileOf(key),
  };
}

/** Replays one commit of a checkout as a ticket, with the commands that `init` finds and the sandbox on. */
export function realRepository(report, { repo, commit = commitToReplay(repo), rounds = '5' }) {
  const agent = (dir) => ({
    kind: 'command',
    command: [process.execPath, AGENT, join(dir, 'change/commit.patch')],
  });
  const config = { sandbox: 'required', pollInterval: '200ms', limits: { attempts: 1 } };
  return withRig({ files: 0, config, isOnThisMachine: true }, async (rig) => {
    git(
      rig.origin.path,
      'fetch',
      '--quiet',
      '--update-shallow',
      resolve(repo),
      `+${git(repo, 'rev-parse', `${commit}^`).trim()}:main`,
    );
    mkdirSync(join(rig.dir, 'change'));
    writeFileSync(join(rig.dir, 'change/commit.patch'), git(repo, 'diff', '--binary', `${commit}^`, commit));
    const commands = commandsFor(rig);
    report(`Commit ${commit.slice(0, 8)}, with the commands`, Object.values(commands).join('; '), '');

    const numbers = Array.from({ length: Number(rounds) }, (_, index) => index + 1);
    const measure = async (lane, first) => {
      rig.configure({ config: { agents: { writer: agent(rig.dir) } }, lane: { commands, ...lane } });
      rig.start();
      const tickets = [];
      for (const number of numbers) tickets.push(await oneTicket(rig, `PAY-${first + number}`));
      await rig.stop();
      return { ...tickets.at(-1), of: (figure) => median(tickets.map(figure)) };
    };
    const usual = await measure({}, 0);
    const bare = numbers.map((number) => bareTimes(rig, commands, number));
    const plain = await measure({ mutants: 0 }, 100);

    const [installMs, suiteMs] = ['installMs', 'suiteMs'].map((name) => median(bare.map((one) => one[name])));
    const tookMs = usual.of((one) => one.tookMs);
    report(
      'Approval to pull request, over one install and one run of the suite',
      `${(tookMs / (installMs + suiteMs)).toFixed(2)} (${seconds(tookMs)}; install ${seconds(installMs)}, suite ${seconds(suiteMs)})`,
      '0.9 on express',
    );
    report('Of that, the mutants', seconds(usual.of((one) => one.mutantsMs)), '');
    report('Of that, ms in each step of the last ticket', usual.profile, '');
    report(
      'Installs and runs of the whole suite after approval',
      `${usual.installs} and ${usual.wholeRuns}`,
      '0 and 1',
    );
    const [all, suite, own] = ['tookMs', 'suiteMs', 'ownTestsMs'].map((name) =>
      seconds(plain.of((one) => one[name])),
    );
    report(
      "With no mutants, the time beyond the suite and the change's own tests",
      `${seconds(plain.of((one) => one.tookMs - one.suiteMs - one.ownTestsMs))} (in all ${all}; suite ${suite}, own tests ${own})`,
      '3 s',
    );
  });
}
