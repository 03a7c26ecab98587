import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { installed } from '../support/installed.ts';
import { writeFiles } from '../support/world/agents.ts';
import { createWorld, honestFiles, planFor } from '../support/world/index.ts';
import { onNodeTest } from '../support/world/node-test.ts';
import { addSubmodule, libraryBeside, USES_LIBRARY } from '../support/world/submodules.ts';

const inFolder = (folder, files) =>
  Object.fromEntries(Object.entries(files).map(([path, text]) => [`${folder}/${path}`, text]));

test("in the sandbox, commands have git as a clone has it, and a plain path under a state folder's dot", async () => {
  const world = await createWorld({
    files: USES_LIBRARY,
    lane: {
      commands: {
        setup: 'git config core.hooksPath .husky/_ && git submodule update --init && git describe --tags',
        lint: 'git diff --check origin/main...HEAD && test $(git config core.hooksPath) = .husky/_',
        test: `node -e 'process.exit(+/[/][.]/.test(require("fs").realpathSync(".")))' && node run-tests.js`,
      },
    },
  });
  addSubmodule(
    world.origin,
    'vendor/rates',
    libraryBeside(world, 'rates', { 'index.js': 'exports.vat = 20;\n' }),
  );
  world.origin.git('tag', 'v1.0.0', 'main');
  const stateDir = join(world.dir, '.lanekeeper');
  // The scripted writer writes from outside, where the worktree has its own path.
  world.scripts.writer = ({ key }) => writeFiles(join(stateDir, 'worktrees', key), honestFiles(key));

  world.configure({ stateDir, sandbox: 'off' });
  expect((await world.cli('doctor')).stdout).toMatch(/warn.*\.lanekeeper/i);

  world.configure({ stateDir, sandbox: 'required' });
  await world.build('PAY-7');

  expect(world.jira.status('PAY-7'), world.lastSaid('PAY-7')).toBe('Code Review');
  expect((await world.cli('doctor', '--run')).stdout).toMatch(/running test.*Took/);
});

test('in a pnpm monorepo, four failing tests in another package are known failures, and hide no new one', async () => {
  const manifest = (name, more = {}) =>
    JSON.stringify({ name, scripts: { test: 'node --test test/*.js' }, ...more });
  const tests = (body, count) =>
    onNodeTest({
      'test/old.test.js': Array.from(
        { length: count },
        (_, index) => `test('old ${index}', () => { ${body} });\n`,
      ).join(''),
    });
  const change = (key) => inFolder('packages/pay', onNodeTest(honestFiles(key)));
  const world = await createWorld({
    files: {
      'package.json': JSON.stringify({ private: true, scripts: { test: 'pnpm -r run test' } }),
      'pnpm-workspace.yaml': 'packages: [packages/*]\n',
      ...inFolder('packages/legacy', {
        'package.json': manifest('legacy'),
        ...tests("throw new Error('old fault');", 4),
      }),
      // pnpm would never get to this one, which comes after what it depends on.
      ...inFolder('packages/pay', {
        'package.json': manifest('pay', { dependencies: { legacy: 'workspace:*' } }),
        ...tests('', 1),
      }),
    },
    lane: {
      commands: { setup: 'pnpm install --offline --no-lockfile', test: 'echo test >> $LOG; pnpm test' },
    },
    planner: ({ key }) => planFor(key, { files: Object.keys(change(key)) }),
    writer: ({ key, number, write }) =>
      write({
        ...change(key),
        ...(number === 1 && { 'packages/pay/src/pay7.js': 'exports.pay7 = () => true;\n' }),
      }),
  });
  world.env.PATH = `${join(installed('LANEKEEPER_RUNNERS'), '.bin')}:${world.env.PATH}`;

  await world.build('PAY-7');

  expect(world.jira.status('PAY-7'), world.lastSaid('PAY-7')).toBe('Code Review');
  expect(world.calls('writer')).toHaveLength(2);
  expect(world.calls('writer')[1].prompt).toContain('The test command failed');
  expect(world.forge.pullRequests[0].body).toMatch(/[Kk]nown failures[^]*packages\/legacy[^]*old 3/);
  expect(world.forge.pullRequests[0].body).toContain('pay7 rejects a negative amount');
});

test.for([
  ['points at the code', 'echo "$PWD/src" > $SITE/shop.pth'],
  [
    'is a copy of the code',
    `rm -rf $SITE/* && cp src/shop.py $SITE && echo '{"url": "file://'$PWD'", "dir_info": {}}' > $SITE/direct_url.json`,
  ],
])("a Python install that %s tests each ticket's own, with and without its change", async ([, install]) => {
  const world = await createWorld({
    files: {
      'src/shop.py': 'LIMIT = 0\n',
      'tests/test_old.py': 'import shop\n\ndef test_loads():\n    assert shop.LIMIT >= 0\n',
    },
    lane: {
      reuseSetup: true,
      commands: {
        setup: `python3 -m venv --without-pip --system-site-packages .venv && SITE=$(echo .venv/lib/*/site-packages) && ${install}`,
        test: '.venv/bin/python -m pytest tests',
      },
    },
    planner: ({ key }) => planFor(key, { files: ['src/shop.py', 'tests/test_new.py'] }),
    writer: ({ key, write }) =>
      write({
        'src/shop.py': `LIMIT = ${key.at(-1)}\n`,
        'tests/test_new.py': `import shop\n\ndef test_limit():\n    assert shop.LIMIT == ${key.at(-1)}\n`,
      }),
  });
  world.env.PATH = [dirname(process.execPath), '/usr/bin', '/bin'].join(':');

  await world.build('PAY-1');
  await world.build('PAY-2', { epic: 'PAY-200' });

  for (const key of ['PAY-1', 'PAY-2'])
    expect(world.jira.status(key), world.lastSaid(key)).toBe('Code Review');
  expect(world.calls('writer')).toHaveLength(2);
});
