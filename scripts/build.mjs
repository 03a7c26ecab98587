// `node scripts/build.mjs [folder] [more entry points…]` bundles each entry point.
import { chmodSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';
import { browserOptions, bundleOptions } from './bundle-options.mjs';

const [outdir = bundleOptions.outdir, ...moreEntries] = process.argv.slice(2);

rmSync(outdir, { recursive: true, force: true });
await build({ ...bundleOptions, outdir, entryPoints: [...bundleOptions.entryPoints, ...moreEntries] });
await build({ ...browserOptions, outdir: join(outdir, 'assets') });
chmodSync(join(outdir, 'cli.js'), 0o755);
