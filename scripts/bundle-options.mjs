// Chunks load on demand, so a library that a config does not use costs no memory.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';

export const bundleOptions = {
  entryPoints: readdirSync('src/bin').map((name) => join('src/bin', name)),
  entryNames: '[name]',
  outdir: 'dist',
  bundle: true,
  splitting: true,
  format: 'esm',
  platform: 'node',
  target: 'node20.19',
  external: ['better-sqlite3', '@vscode/tree-sitter-wasm'],
  alias: {
    // The same library as ES modules, from which unused parts can be dropped.
    yaml: './node_modules/yaml/browser/index.js',
    zod: './scripts/zod/index.mjs',
    // An alias also covers the paths below it, unless a longer one does.
    'zod/v4': 'zod/v4',
    'zod/mini': 'zod/mini',
  },
  // Less to parse at each start. Names are kept, so that stack traces stay readable.
  minifyWhitespace: true,
  minifySyntax: true,
  lineLimit: 200,
  logLevel: 'warning',
  // Bundled CommonJS libraries call `require` for Node's own modules.
  banner: {
    js: "import { createRequire as bundleRequire } from 'node:module'; const require = bundleRequire(import.meta.url);",
  },
};

/** What the page loads. The daemon serves it from `assets` beside its own files. */
export const browserOptions = {
  entryPoints: ['src/browser/live.ts', 'src/browser/page.css', 'src/browser/icon.svg'],
  outdir: 'dist/assets',
  loader: { '.svg': 'copy' },
  bundle: true,
  format: 'esm',
  target: 'es2022',
  logLevel: 'warning',
};
