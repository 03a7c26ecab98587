// Runs this release on six tickets, and keeps what it stored in test/fixtures/releases/VERSION.
// test/stories/compatibility.test.ts then holds every later release to it.
import { execFileSync } from 'node:child_process';
import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import Database from 'better-sqlite3';
import { buildSync } from 'esbuild';

process.chdir(join(import.meta.dirname, '..'));
const { version } = JSON.parse(fs.readFileSync('package.json', 'utf8'));
const SEED = 'test/fixtures/releases/seed';
/** Stands for the folder that the release ran in. */
const ELSEWHERE = '/srv/lanekeeper';
const EXPECTED = {
  'PAY-1': 'done',
  'PAY-2': 'codeReview',
  'PAY-3': 'escalated',
  'PAY-4': 'codeReview',
  'PAY-5': 'inPlanning',
  'PAY-6': null,
};

const buildDir = resolve(fs.mkdtempSync('.build-'));
const dir = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), 'lanekeeper-release-')));
const [checkout, out] = [join(dir, 'checkout'), join(dir, 'out')];
const env = { PATH: process.env.PATH, HOME: join(dir, 'home'), GIT_CONFIG_NOSYSTEM: '1' };
const run = (program, args, options) =>
  execFileSync(program, args, { cwd: dir, env, encoding: 'utf8', stdio: 'pipe', ...options });
const lanekeeper = (...args) => run(process.execPath, [join(buildDir, 'cli.js'), ...args]);
const git = (...args) => run('git', args, { cwd: checkout });
const filesIn = (folder) =>
  fs
    .readdirSync(folder, { recursive: true })
    .map((name) => join(folder, name))
    .filter((path) => fs.statSync(path).isFile());

function write(path, text) {
  fs.mkdirSync(dirname(path), { recursive: true });
  fs.writeFileSync(path, text);
}

function makeRepository({ SAMPLE_FILES }) {
  write(join(env.HOME, '.gitconfig'), '[user]\nname = Operator\nemail = operator@example.com\n');
  for (const [path, text] of Object.entries(SAMPLE_FILES)) write(join(checkout, path), text);
  git('init', '--initial-branch=main');
  git('init', '--bare', '--initial-branch=main', '../api.git');
  const kb = (...args) => lanekeeper('kb', ...args, '--repo', checkout).trim();
  const anchor = ['--anchor', 'test/total.test.js#total adds up'];
  kb('init');
  kb('add', 'constraint', 'Amounts are whole cents.', ...anchor, '--applies', 'src/**');
  kb(
    'add',
    'standard',
    'Sums use total.',
    ...anchor,
    '--rationale',
    'One way',
    '--enforced-by',
    'test/total.test.js',
  );
  kb('retract', kb('add', 'decision', 'Totals are cached.', ...anchor), 'They never were.');
  git('add', '--all');
  git('commit', '--message', 'Start the project');
  git('push', '../api.git', 'main');
}

async function playTickets(tracker) {
  const settle = () => lanekeeper('run', '--once');
  function file(key, labels = 'api') {
    const text = `# Refuse negative amounts in form ${key.at(-1)}\n\nAny amount is accepted.\n\n## Acceptance criteria\n\n- A negative amount is refused\n`;
    write(join(dir, 'ticket.md'), `---\nkey: ${key}\nlabels: [${labels}]\n---\n\n${text}`);
    lanekeeper('submit', 'ticket.md');
  }
  file('PAY-1');
  settle();
  lanekeeper('approve', 'PAY-1');
  settle();
  git('pull', '--no-ff', '--no-edit', '--no-rebase', '--no-log', '../api.git', 'PAY-1-api');
  git('push', '../api.git', 'main');
  for (const key of ['PAY-2', 'PAY-3', 'PAY-5']) file(key);
  file('PAY-4', 'api, factory');
  // As the form files it, with the criteria in a field of their own.
  const fields = {
    summary: 'Accept a sign',
    description: 'It is refused.',
    criteria: ['+ sign is accepted'],
  };
  await tracker.submit({ key: 'PAY-6', labels: ['api'], epic: null, ...fields });
  settle();
  for (const key of ['PAY-2', 'PAY-3', 'PAY-4']) lanekeeper('approve', key);
  lanekeeper('comment', 'PAY-5', 'Say what happens to zero.');
  lanekeeper('cancel', 'PAY-6');
  settle();
  lanekeeper('comment', 'PAY-3', '@agent retry Refuse text too.');
  settle();
  // Once more, so that the pull requests' wait for checks is over and every run is at rest.
  settle();
  lanekeeper('learn', 'propose');
}

/** Copies what the release stored, less its clones: the origin, kept as a bundle, holds every commit. */
function collect() {
  lanekeeper('backup', join(out, 'state'));
  fs.rmSync(join(out, 'state/repos'), { recursive: true });
  fs.cpSync(SEED, out, { recursive: true });
  fs.cpSync(join(dir, 'learned'), join(out, 'learned'), { recursive: true });
  fs.cpSync(join(checkout, 'knowledge'), join(out, 'knowledge'), { recursive: true });
  git('--git-dir=../api.git', 'bundle', 'create', join(out, 'api.bundle'), '--all');

  for (const file of filesIn(out).filter((path) => !path.endsWith('.bundle'))) {
    if (/\.(db|sqlite)$/.test(file)) relocateRows(file);
    else write(file, fs.readFileSync(file, 'utf8').replaceAll(dir, ELSEWHERE));
    const leak = [dir, process.cwd(), process.execPath].find((path) => fs.readFileSync(file).includes(path));
    if (leak) throw new Error(`${file} holds the path ${leak}. Stored data must not depend on the machine.`);
  }
}

function relocateRows(file) {
  const db = new Database(file);
  const columns = db.prepare(
    "SELECT t.name, c.name FROM sqlite_schema t, pragma_table_info(t.name) c WHERE t.type = 'table'",
  );
  for (const [table, column] of columns.raw().all()) {
    const update = `UPDATE "${table}" SET "${column}" = replace("${column}", @dir, @to) WHERE instr("${column}", @dir)`;
    db.prepare(update).run({ dir, to: ELSEWHERE });
  }
  db.exec('VACUUM').close();
}

/** Node 20 cannot import TypeScript, so what is needed of the tests' support is bundled first. */
function support() {
  const outfile = join(buildDir, 'support.mjs');
  const contents = `
    export { surfaceOf } from './test/support/surface.ts';
    export { SAMPLE_FILES } from './test/support/world/origin.ts';
    export { createLocalTracker } from './src/adapters/trackers/local/local-tracker.ts';`;
  buildSync({
    stdin: { contents, resolveDir: '.' },
    outfile,
    bundle: true,
    packages: 'external',
    platform: 'node',
    format: 'esm',
  });
  return import(pathToFileURL(outfile));
}

try {
  execFileSync(process.execPath, ['scripts/build.mjs', buildDir], { stdio: 'inherit' });
  const source = await support();
  fs.cpSync(SEED, dir, { recursive: true });
  makeRepository(source);
  const tracker = source.createLocalTracker({ statuses: {} }, join(dir, 'state'));
  await playTickets(tracker);
  for (const [key, wanted] of Object.entries(EXPECTED)) {
    if ((await tracker.read(key)).status !== wanted)
      throw new Error(`${key} did not end as ${wanted}.\n${lanekeeper('status', key)}`);
  }
  collect();
  const installation = { root: process.cwd(), criticEntry: '', hookEntry: '' };
  const surface = await source.surfaceOf(join(dir, 'lanes.config.yaml'), installation);
  write(join(out, 'surface.json'), `${JSON.stringify(surface, null, 2)}\n`);

  const target = join('test/fixtures/releases', version);
  fs.rmSync(target, { recursive: true, force: true });
  fs.cpSync(out, target, { recursive: true });
  console.log(`Wrote ${target}.`);
} finally {
  for (const folder of [buildDir, dir]) fs.rmSync(folder, { recursive: true, force: true });
}
