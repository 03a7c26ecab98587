import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { createOrigin } from './origin.ts';

/** For `files`: a test that needs a library at `vendor/rates`. */
export const USES_LIBRARY = {
  'test/rates.test.js': `test('VAT is known', () => {\n  require('node:assert').equal(require('../vendor/rates').vat, 20);\n});\n`,
};

/** Another repository, at `NAME/api.git` in the world's folder. */
export function libraryBeside({ dir, env }, name, files) {
  mkdirSync(join(dir, name));
  return createOrigin(join(dir, name), files, env);
}

/** Pins the library's main on the origin's, and gives that commit. */
export function addSubmodule(origin, path, library, url = library.path) {
  const git = (...args) => origin.gitIn(origin.checkout, ...args);
  const pinned = library.tip('main');
  for (const [key, value] of Object.entries({ path, url }))
    git('config', '--file', '.gitmodules', `submodule.${path}.${key}`, value);
  git('add', '.gitmodules');
  git('update-index', '--add', '--cacheinfo', `160000,${pinned},${path}`);
  git('commit', '--quiet', '--message', `Add ${path}`);
  git('push', '--quiet', '--no-verify', origin.path, 'HEAD:main');
  return pinned;
}
