import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';
import { browserOptions, bundleOptions } from './bundle-options.mjs';

/** Each library with code in the bundle, once for each version: its package.json, with its `folder`. */
export async function librariesInBundle(overrides = {}) {
  const builds = await Promise.all(
    [{ ...bundleOptions, ...overrides }, browserOptions].map((options) =>
      build({ ...options, write: false, metafile: true }),
    ),
  );
  const folders = builds
    .flatMap(({ metafile }) => Object.values(metafile.outputs))
    .flatMap(({ inputs }) => Object.entries(inputs))
    .filter(([, { bytesInOutput }]) => bytesInOutput > 0)
    .flatMap(([path]) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path) ?? []);
  const libraries = new Map(
    [...new Set(folders)].map((folder) => {
      const manifest = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
      return [`${manifest.name} ${manifest.version}`, { ...manifest, folder }];
    }),
  );
  return [...libraries].toSorted(([a], [b]) => a.localeCompare(b, 'en')).map(([, library]) => library);
}
