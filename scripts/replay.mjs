// Replays a checkout's latest commits that change both code and tests through `lanekeeper review`, with no plan and a
// critic that gives full marks. The checkout is only read. Build first: npm run build
import { execFileSync, spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, posix, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { Command } from 'commander';
import { parse } from 'yaml';

const SOURCE = /\.([cm]?[jt]sx?|py|go|java|rs|cs|rb|php)$/;
const TEST = /(^|\/)([\w-]+-)?(tests?|spec)\/|[._](test|spec)\.\w+$/;
const ROOT = fileURLToPath(new URL('..', import.meta.url));

const program = new Command('replay')
  .argument('<checkout>')
  .requiredOption(
    '--test <line>',
    "the test command; {files} and {folders} stand for the commit's test files",
  )
  .option('--setup <line>', 'the command that installs dependencies')
  .option('--mutants <count>', "the lane's `mutants`", Number, 8)
  .option('--commits <count>', 'how many to judge', Number, 20)
  .option('--only <ids...>', 'these commits, and no others')
  .option('--from <ref>', 'where to start going back', 'HEAD')
  .option('--keep <folder>', "where to keep each review's JSON")
  .parse();
const options = program.opts();

const scratch = mkdtempSync(join(tmpdir(), 'replay-'));
process.on('exit', () => rmSync(scratch, { recursive: true }));
const clone = join(scratch, 'clone');
execFileSync('git', ['clone', '--quiet', '--shared', resolve(program.args[0]), clone]);
const git = (...args) =>
  execFileSync('git', args, { cwd: clone, encoding: 'utf8', maxBuffer: 2 ** 30 }).trim();

/** Null unless the commit changes both code and tests. */
function testFilesOf(commit) {
  const changed = git('show', '--format=', '--name-only', '--diff-filter=d', commit).split('\n');
  const sources = changed.filter((path) => SOURCE.test(path));
  const tests = sources.filter((path) => TEST.test(path));
  const hasTests = tests.length > 0 || /^\+\s*#\[test\]/m.test(git('show', commit, '--', '*.rs'));
  return hasTests && tests.length < sources.length ? tests : null;
}

function review(commit, tests) {
  const { dimensions } = parse(readFileSync(join(ROOT, 'rubrics/default.yaml'), 'utf8'));
  const scores = Object.fromEntries(dimensions.map(({ id, max }) => [id, max]));
  const answer = JSON.stringify({ scores, criteria: [], findings: [] });
  const words = (paths) => [...new Set(paths)].map((path) => `'${path.replaceAll("'", "'\\''")}'`).join(' ');
  const test = options.test
    .replaceAll('{files}', () => words(tests))
    .replaceAll('{folders}', () => words(tests.map((path) => `${posix.dirname(path)}/`)));
  const config = {
    sandbox: 'off',
    tracker: { kind: 'local' },
    forge: { kind: 'local' },
    agents: { writer: { kind: 'command', command: ['sh', '-c', 'cat >/dev/null; echo "$0"', answer] } },
    lanes: {
      // With no plan to unlock them, every commit to a lockfile or to CI would stop before its tests ran.
      replay: {
        repo: clone,
        commands: { test, setup: options.setup },
        mutants: options.mutants,
        unprotect: ['**'],
      },
    },
  };
  writeFileSync(join(scratch, 'lanes.config.yaml'), JSON.stringify(config));
  writeFileSync(join(scratch, 'ticket.md'), `# ${git('log', '-1', '--format=%s', commit)}\n`);
  git('checkout', '--quiet', '--force', '--detach', commit);
  const flags = ['--repo', clone, '--base', 'HEAD~1', '--ticket', 'ticket.md', '--json'];
  const { stdout, stderr } = spawnSync(process.execPath, [join(ROOT, 'dist/cli.js'), 'review', ...flags], {
    cwd: scratch,
    encoding: 'utf8',
    maxBuffer: 2 ** 30,
  });
  if (stdout === '') throw new Error(stderr);
  return JSON.parse(stdout);
}

const counts = { passed: 0, refused: 0, 'not judged': 0 };
for (const commit of options.only ?? git('log', '--no-merges', '--format=%h', options.from).split('\n')) {
  const tests = testFilesOf(commit);
  if (tests === null) continue;
  const started = Date.now();
  const result = review(commit, tests);
  const gate = result.gates.find(({ result: own }) => own === 'failed')?.name;
  // A commit whose own tests fail on this machine says nothing about the gates.
  const outcome =
    result.verdict === 'pass' ? 'passed' : gate === undefined || gate === 'checks' ? 'not judged' : 'refused';
  counts[outcome] += 1;
  const why = outcome === 'passed' ? '' : ` ${gate ?? 'fault'}: ${result.reason.split('\n')[0]}`;
  console.log(`${commit} ${outcome} in ${Math.round((Date.now() - started) / 1000)} s${why}`);
  if (options.keep) {
    mkdirSync(options.keep, { recursive: true });
    writeFileSync(join(options.keep, `${commit}.json`), JSON.stringify(result, null, 2));
  }
  if (counts.passed + counts.refused === options.commits) break;
}
console.log(
  Object.entries(counts)
    .map(([outcome, count]) => `${count} ${outcome}`)
    .join(', '),
);
