import fc from 'fast-check';
import { expect, test } from 'vitest';
import { createGit } from '../../src/adapters/git/git-cli.ts';
import { Listings } from '../../src/adapters/git/listings.ts';
import { treeWith } from '../../src/adapters/git/trees.ts';
import { tempDir } from '../support/temp-dir.ts';

test("a tree's listing is the same whichever was listed before it", async () => {
  const dir = tempDir();
  const git = createGit(
    { PATH: process.env.PATH, HOME: dir },
    { GIT_DIR: dir },
    new AbortController().signal,
  );
  await git(['init', '--bare']);
  const store = async (args, input) => (await git(args, { input })).text.trim();
  const empty = await store(['mktree'], '');
  const blobs = [
    await store(['hash-object', '-w', '--stdin'], 'one'),
    await store(['hash-object', '-w', '--stdin'], 'two'),
  ];
  const entry = fc.tuple(
    fc.constantFrom('100644', '100755', '120000', '160000'),
    fc.constantFrom(...blobs),
    fc.constantFrom('a', 'a/b', 'a.b', 'z', 'é\tx', ':x'),
  );
  const listings = new Listings();

  for (const entries of fc.sample(fc.array(entry, { maxLength: 4 }), { seed: 1, numRuns: 20 })) {
    const tree = await treeWith(
      git,
      dir,
      empty,
      entries.map(([mode, id, path]) => `${mode} ${id}\t${path}`),
    );
    expect(await listings.of(git, tree)).toEqual(await new Listings().of(git, tree));
  }
});
