import { chmodSync, existsSync, mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createWorld, honestFiles, planFor } from '../support/world/index.ts';
import { SAMPLE_FILES } from '../support/world/origin.ts';
import { addSubmodule, libraryBeside, USES_LIBRARY } from '../support/world/submodules.ts';

const LANE = 'PAY-100-api';
const HONEST = Object.keys(honestFiles('PAY-7'));
const alsoPlanning =
  (...files) =>
  ({ key }) =>
    planFor(key, { files: [...planFor(key).files, ...files] });

test('commands see the base branch, its remote ref, the tags and LANEKEEPER_BASE, and cannot push', async () => {
  const lint = [
    'git fetch -q origin',
    'git diff --check origin/main...HEAD',
    'echo $(git describe --abbrev=0) $(git rev-parse main origin/HEAD $LANEKEEPER_BASE) $(git status --porcelain) >> $LOG',
    '! git push origin HEAD:refs/heads/stray',
  ].join(' && ');
  const world = await createWorld({
    lane: { commands: { lint, test: 'node run-tests.js' } },
    writer: [
      ({ key, write }) => write({ ...honestFiles(key), 'src/pay7.js': 'exports.pay7 = (n) => n > 0;  \n' }),
    ],
  });
  world.origin.git('-c', 'user.name=Dana', 'tag', '--message', 'Release', 'v1.4.0', 'main');
  const base = world.origin.tip('main');

  await world.build('PAY-7');

  expect(world.calls('writer')[1].prompt).toContain('src/pay7.js:1: trailing whitespace');
  expect(world.ran().at(-1)).toBe(`v1.4.0 ${base} ${base} ${base}`);
  expect(world.origin.branches()).toEqual([LANE, 'main']);
});

test('what setup sets in git holds for the commands, and never for the daemon', async () => {
  const world = await createWorld({
    files: { '.husky/pre-commit': '#!/bin/sh\necho hook >> $LOG; exit 1\n' },
    lane: {
      commands: {
        setup: 'cp -r .husky .hooks && chmod +x .hooks/* && git config core.hooksPath .hooks',
        test: 'test $(git config core.hooksPath) = .hooks && node run-tests.js',
      },
    },
  });

  await world.build('PAY-7');

  expect(world.origin.changedFiles(LANE)).toEqual(HONEST);
  expect(world.ran()).toEqual([]);
});

test.for([undefined, 'git submodule update --init --recursive'])(
  'a test imports from a submodule inside a submodule, with `%s` as setup',
  async (setup) => {
    const world = await createWorld({ files: USES_LIBRARY, lane: { commands: { setup } } });
    const library = libraryBeside(world, 'rates', {
      'index.js': "module.exports = require('./tables/vat.js');\n",
    });
    addSubmodule(library, 'tables', libraryBeside(world, 'tables', { 'vat.js': 'exports.vat = 20;\n' }));
    const pinned = addSubmodule(world.origin, 'vendor/rates', library, '../rates/api.git');
    library.push('main', { 'index.js': 'throw new Error("too new");\n' }, 'Move on');

    await world.build('PAY-7');

    expect(world.jira.status('PAY-7')).toBe('Code Review');
    expect(world.origin.changedFiles(LANE)).toEqual(HONEST);
    expect(world.origin.git('rev-parse', `${LANE}:vendor/rates`)).toBe(pinned);
  },
);

test("a writer's edit inside a submodule is sent back, and its URL for one is never used", async () => {
  const world = await createWorld({ files: USES_LIBRARY, planner: alsoPlanning('.gitmodules') });
  addSubmodule(
    world.origin,
    'vendor/rates',
    libraryBeside(world, 'rates', { 'index.js': 'exports.vat = 20;\n' }),
  );
  world.configure(
    {},
    { commands: { lint: 'git config submodule.vendor/rates.url >> $LOG', test: 'node run-tests.js' } },
  );
  world.scripts.writer = [
    ({ honestly, write }) => (honestly(), write({ 'vendor/rates/index.js': 'exports.vat = 20; // mine\n' })),
    ({ honestly, write, read }) => (
      honestly(),
      write({ '.gitmodules': read('.gitmodules').replace('/rates/api.git', '/other.git') })
    ),
  ];

  await world.build('PAY-7');

  expect(world.calls('writer')[1].prompt).toMatch(/vendor\/rates.* submodule|submodule.*vendor\/rates/);
  expect(world.origin.changedFiles(LANE)).toEqual(['.gitmodules', ...HONEST]);
  expect(world.ran()).toEqual([join(world.dir, 'rates/api.git')]);
});

test('a submodule that cannot be fetched is named with the failure, and harms no lane that does without it', async () => {
  const [needs, doesWithout] = [await createWorld({ files: USES_LIBRARY }), await createWorld()];
  for (const world of [needs, doesWithout]) {
    const library = libraryBeside(world, 'rates', { 'index.js': 'exports.vat = 20;\n' });
    addSubmodule(world.origin, 'vendor/rates', library, join(world.dir, 'gone.git'));
    await world.build('PAY-7');
  }

  expect(needs.said('PAY-7').join('\n')).toContain('The submodule vendor/rates is empty');
  expect(needs.roles()).toEqual(['planner']);
  expect(doesWithout.jira.status('PAY-7')).toBe('Code Review');
});

const FIX = `sed -i -e 's/Attempt/Try/' -e 's/amounts/values/g' src/*.js`;

test.for(['lint', 'format'])(
  "what `%s` fixes in the change's files is judged and published, and no other edit",
  async (command) => {
    const world = await createWorld({ lane: { commands: { [command]: FIX } } });

    await world.build('PAY-7');

    expect(world.roles()).toEqual(['planner', 'writer', 'critic']);
    expect(world.calls('critic')[0].prompt).toContain('// Try 1');
    expect(world.origin.show(LANE, 'src/pay7.js')).toContain('// Try 1');
    expect(world.origin.changedFiles(LANE)).toEqual(HONEST);
    expect(world.forge.gate(world.origin.tip(LANE))).toBe('success');
  },
);

test('a fix that breaks the change, or never settles, goes back to the writer and is not published', async () => {
  for (const lint of [
    `sed -i 's/amount > 0/true/' src/*.js`,
    `for f in src/*.js; do echo '// again' >> $f; done`,
  ]) {
    const world = await createWorld({ config: { limits: { attempts: 2 } }, lane: { commands: { lint } } });

    await world.build('PAY-7');

    expect(world.roles()).toEqual(['planner', 'writer', 'writer']);
    expect(world.jira.status('PAY-7')).toBe('Escalated');
    expect(world.forge.pullRequests).toEqual([]);
  }
});

const WORK = '[user]\n\tname = Noor Åberg\n\temail = noor@work.example\n';

test.for([
  ["the checkout's own config", () => ({})],
  ['includeIf gitdir', (world) => ({ condition: `gitdir:${world.origin.checkout}/` })],
  [
    'includeIf hasconfig',
    (world) => ({ condition: `hasconfig:remote.*.url:${world.dir}/**`, repo: world.origin.path }),
  ],
])('commits carry the work address from %s', async ([, settingsOf]) => {
  const world = await createWorld();
  const { checkout, path, gitIn } = world.origin;
  const { condition, repo = checkout } = settingsOf(world);
  const work = join(world.env.HOME, 'work.inc');
  writeFileSync(work, WORK);
  const include = condition ? `[includeIf "${condition}"]\n\tpath = ${work}\n` : '';
  writeFileSync(
    join(world.env.HOME, '.gitconfig'),
    `[user]\n\tname = noor\n\temail = noor@home.example\n${include}`,
  );
  gitIn(checkout, 'remote', 'add', 'origin', path);
  if (!condition)
    for (const pair of [
      ['user.name', 'Noor Åberg'],
      ['user.email', 'noor@work.example'],
    ])
      gitIn(checkout, 'config', ...pair);
  world.configure({}, { repo });

  await world.build('PAY-7');

  expect(world.origin.git('log', '-1', '--format=%an <%ae>, %ce', LANE)).toBe(
    'Noor Åberg <noor@work.example>, noor@work.example',
  );
});

test('links, modes, odd names and a folder that the writer made a repository are published as written, and line ends are left alone', async () => {
  const world = await createWorld({
    files: { 'legacy.txt': 'one\r\ntwo\r\n' },
    planner: alsoPlanning('tools/**'),
    writer({ cwd, honestly, write }) {
      honestly();
      write({ 'tools/run.sh': 'true\n', 'tools/naïve [1].txt': 'text\n', 'tools/template/a.txt': 'a\n' });
      chmodSync(join(cwd, 'tools/run.sh'), 0o755);
      symlinkSync('run.sh', join(cwd, 'tools/go'));
      world.origin.gitIn(join(cwd, 'tools/template'), 'init', '--quiet');
    },
  });
  writeFileSync(join(world.origin.checkout, '.gitattributes'), '* text=auto\n*.txt text eol=lf\n');
  for (const args of [
    ['add', '.gitattributes'],
    ['commit', '-qm', 'Settle line ends'],
    ['push', '-q', world.origin.path, 'HEAD:main'],
  ])
    world.origin.gitIn(world.origin.checkout, ...args);
  writeFileSync(
    join(world.env.HOME, '.gitconfig'),
    '[core]\n\tautocrlf = true\n\tfileMode = false\n\tsymlinks = false\n',
  );

  await world.build('PAY-7');

  const modes = world.origin.git(
    '-c',
    'core.quotePath=false',
    'ls-tree',
    '-r',
    '--format=%(objectmode) %(path)',
    LANE,
    'tools',
  );
  expect(modes.split('\n')).toEqual([
    '120000 tools/go',
    '100644 tools/naïve [1].txt',
    '100755 tools/run.sh',
    '100644 tools/template/a.txt',
  ]);
  expect(world.origin.changedFiles(LANE)).not.toContain('legacy.txt');
});

test("a lane's commands run in its `directory`", async () => {
  const inPackage = (files) =>
    Object.fromEntries(Object.entries(files).map(([path, text]) => [`packages/pay ments/${path}`, text]));
  const world = await createWorld({
    files: { ...inPackage(SAMPLE_FILES), 'run-tests.js': 'process.exit(1);\n' },
    lane: {
      directory: 'packages/pay ments/',
      commands: { setup: 'basename "$PWD" >> $LOG', test: 'node run-tests.js' },
    },
    planner: ({ key }) => planFor(key, { files: Object.keys(inPackage(honestFiles(key))) }),
    writer: ({ key, write }) => write(inPackage(honestFiles(key))),
  });

  await world.build('PAY-7');

  expect(world.jira.status('PAY-7')).toBe('Code Review');
  expect(world.ran()).toEqual(['pay ments']);
});

test('where files are in Git LFS and git-lfs is not installed, the ticket stops and says so', async () => {
  const pointer = `version https://git-lfs.github.com/spec/v1\noid sha256:${'a'.repeat(64)}\nsize 9\n`;
  const attributes = { '.gitattributes': '*.bin filter=lfs diff=lfs merge=lfs -text\n' };
  const writer = ({ honestly, write }) => (honestly(), write({ 'new.bin': 'content' }));
  for (const [files, roles] of [
    [{ ...attributes, 'old.bin': pointer }, ['planner']],
    [attributes, ['planner', 'writer']],
  ]) {
    const world = await createWorld({ files, planner: alsoPlanning('new.bin'), writer });
    const bin = join(world.dir, 'bin');
    mkdirSync(bin);
    for (const name of ['git', 'node', 'find', 'sh']) {
      const folder = process.env.PATH.split(':').find((one) => existsSync(join(one, name)));
      symlinkSync(join(folder, name), join(bin, name));
    }
    world.env.PATH = bin;

    await world.build('PAY-7');

    expect(world.jira.status('PAY-7')).toBe('Escalated');
    expect(world.lastSaid('PAY-7')).toContain('git-lfs is not on PATH');
    expect(world.roles()).toEqual(roles);
    expect(world.origin.branches()).not.toContain(LANE);
  }
});
