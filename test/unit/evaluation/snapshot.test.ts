import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createGit } from '../../../src/adapters/git/git-cli.ts';
import { borrowCheckout } from '../../../src/adapters/git/repositories.ts';
import { writeRepository } from '../../../src/app/eval/case-repository.ts';
import { snapshotOf } from '../../../src/app/eval/snapshot.ts';
import { tempDir } from '../../support/temp-dir.ts';

async function roundTrip(files) {
  const dir = tempDir();
  const gitDir = join(dir, 'project.git');
  const env = { PATH: process.env.PATH, HOME: dir };
  const { signal } = new AbortController();
  await writeRepository(createGit(env, {}, signal), gitDir, { ticket: { summary: 'Tidy' }, ...files });
  const git = createGit(env, { GIT_DIR: gitDir }, signal);
  const [base, commit] = (await git(['rev-parse', 'HEAD^', 'HEAD'])).text.split('\n');
  const history = await borrowCheckout(
    { location: gitDir, gitDirs: [gitDir], tags: '' },
    { stateDir: join(dir, 'state'), env, base: { branch: 'main', commit: base } },
    signal,
  );
  return snapshotOf(git, history, { commit, changes: await history.changes(base, commit) });
}

test('renames, deletions, scripts and odd names survive, and binary files are left out', async () => {
  const base = { 'old.txt': 'moved\n', 'gone.txt': 'bye\n', 'run.sh': 'true\n', 'café "1".txt': 'é\r\n' };
  const change = { 'old.txt': null, 'new.txt': 'moved\n', 'gone.txt': null, 'café "1".txt': 'è' };

  const snapshot = await roundTrip({
    base: { ...base, 'logo.png': '\0PNG' },
    change,
    executable: ['run.sh'],
  });

  expect(snapshot).toEqual({ base, change, executable: ['run.sh'], leftOut: ['logo.png'], isCut: false });
});

test('of a large repository only the change and the guidance are kept', async () => {
  const base = { 'AGENTS.md': 'Be brief.\n', 'a.txt': '1\n' };
  const change = { 'a.txt': '2\n' };

  const snapshot = await roundTrip({
    base: { ...base, 'data.csv': '1\n'.repeat(2 ** 20) },
    change,
    executable: [],
  });

  expect(snapshot).toEqual({ base, change, executable: [], leftOut: ['data.csv'], isCut: true });
});
