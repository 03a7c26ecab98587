import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { startGitea, type Gitea } from '../support/gitea.ts';
import { createGiteaWorld, filesHolding } from '../support/real-lanes.ts';
import { writeFiles } from '../support/world/agents.ts';
import { createWorld, planFor } from '../support/world/index.ts';
import { addSubmodule, libraryBeside, USES_LIBRARY } from '../support/world/submodules.ts';

const LANE = 'PAY-100-api';
const TRACKED = {
  '.gitattributes': '*.bin filter=lfs diff=lfs merge=lfs -text\n',
  'old.bin': 'old content',
  'test/data.test.js': `test('the data is there', () => {\n  require('node:assert').equal(require('node:fs').readFileSync('old.bin', 'utf8'), 'old content');\n});\n`,
};
const ADDING = {
  planner: ({ key }) => planFor(key, { files: [...planFor(key).files, 'new.bin'] }),
  writer: ({ honestly, write }) => (honestly(), write({ 'new.bin': 'new content' })),
};
const FILTER = ['-c', 'filter.lfs.process=git-lfs filter-process', '-c', 'filter.lfs.required=true'];

let gitea: Gitea;
beforeAll(async () => {
  gitea = await startGitea();
});
afterAll(() => gitea?.close());

/** A person who has git-lfs set up. The daemon's operator has only installed it. */
function pushTracked({ gitIn, checkout }, url, files = TRACKED) {
  writeFiles(checkout, files);
  gitIn(checkout, ...FILTER, 'add', '--all');
  gitIn(checkout, 'commit', '--quiet', '--message', 'Add the data');
  gitIn(checkout, 'remote', 'add', 'origin', url);
  gitIn(checkout, 'lfs', 'push', 'origin', 'HEAD');
  gitIn(checkout, 'push', '--quiet', 'origin', 'HEAD:main');
}

function expectWholeInAFreshClone({ dir, origin }, url) {
  origin.gitIn(dir, ...FILTER, 'clone', '--quiet', '--branch', LANE, url, 'fresh');
  expect(origin.gitIn(join(dir, 'fresh'), 'show', 'HEAD:new.bin')).toMatch(/^version https:\/\/git-lfs/);
  expect(readFileSync(join(dir, 'fresh/new.bin'), 'utf8')).toBe('new content');
}

/** A host that is not the forge. It asks for a login, and notes what it is given. */
async function otherHost() {
  const logins = [];
  const server = createServer((request, response) => {
    logins.push(request.headers.authorization);
    response.writeHead(401, { 'www-authenticate': 'Basic realm="other"' }).end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return { logins, url: `http://127.0.0.1:${server.address().port}` };
}

test('a test reads a Git LFS file, and one that the writer adds reaches a fresh clone', async () => {
  const world = await createWorld(ADDING);
  const url = `file://${world.origin.path}`;
  pushTracked(world.origin, url);

  await world.build('PAY-7');

  expectWholeInAFreshClone(world, url);
});

test("the same on a private repository of a real forge, with the forge's token, which is never stored", async () => {
  const { world, name } = await createGiteaWorld(gitea, ADDING);
  pushTracked(world.origin, gitea.pushUrl(name));

  await world.build('PAY-7');

  expectWholeInAFreshClone(world, gitea.pushUrl(name));
  expect(filesHolding(gitea.config.token, world.stateDir)).toEqual([]);
});

test("a submodule's Git LFS files are fetched too", async () => {
  const world = await createWorld({ files: USES_LIBRARY });
  const code = "exports.vat = Number(require('node:fs').readFileSync(`${__dirname}/vat.bin`));\n";
  const library = libraryBeside(world, 'rates', { 'index.js': code });
  pushTracked(library, `file://${library.path}`, {
    '.gitattributes': TRACKED['.gitattributes'],
    'vat.bin': '20',
  });
  addSubmodule(world.origin, 'vendor/rates', library);

  await world.build('PAY-7');

  expect(world.jira.status('PAY-7')).toBe('Code Review');
});

test("a writer's `.lfsconfig` is refused, and even with the plan's leave its server is never called", async () => {
  const other = await otherHost();
  const writer = (call) => (
    ADDING.writer(call),
    call.write({ '.lfsconfig': `[lfs]\n\turl = ${other.url}\n` })
  );
  for (const [named, status] of [
    ['.*', 'Escalated'],
    ['.lfsconfig', 'Code Review'],
  ]) {
    const planner = ({ key }) => planFor(key, { files: [...planFor(key).files, 'new.bin', named] });
    const world = await createWorld({ config: { limits: { attempts: 1 } }, planner, writer });
    pushTracked(world.origin, `file://${world.origin.path}`);

    await world.build('PAY-7');

    expect(world.jira.status('PAY-7')).toBe(status);
  }
  expect(other.logins).toEqual([]);
});

test("other hosts that the base names for Git LFS and a submodule are not given the forge's token", async () => {
  const [forLfs, forSubmodule] = [await otherHost(), await otherHost()];
  const { world, name } = await createGiteaWorld(gitea);
  const { origin } = world;
  pushTracked(origin, gitea.pushUrl(name));
  writeFiles(origin.checkout, { '.lfsconfig': `[lfs]\n\turl = ${forLfs.url}\n` });
  origin.gitIn(origin.checkout, 'add', '.lfsconfig');
  addSubmodule(
    origin,
    'vendor/rates',
    libraryBeside(world, 'rates', { 'index.js': '' }),
    `${forSubmodule.url}/rates.git`,
  );
  origin.git('push', '--quiet', gitea.pushUrl(name), 'main');

  await world.build('PAY-7');

  expect([forLfs, forSubmodule].map(({ logins }) => new Set(logins))).toEqual([
    new Set([undefined]),
    new Set([undefined]),
  ]);
  expect(world.lastSaid('PAY-7')).toContain('Git LFS files are only pointers');
});
