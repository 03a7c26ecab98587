import { execFileSync } from 'node:child_process';
import { cpSync, readdirSync, symlinkSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { node24 } from './postgres.ts';

/**
 * Lays out a build in `dir` as an install under Node 24 would, and gives its command. The checkout's better-sqlite3 is
 * compiled for the Node that runs the tests, and .ci/install-tools keeps a binary for each.
 */
export function installForNode24(buildDir: string, dir: string) {
  const abi = execFileSync(node24(), ['--print', 'process.versions.modules'], { encoding: 'utf8' }).trim();
  const prebuilds = join(process.env.LANEKEEPER_PACKAGE_TOOLS ?? '', 'prebuilds');
  const binary = readdirSync(prebuilds).find((name) => name.includes(`-node-v${abi}-`));
  if (!binary)
    throw new Error(`${prebuilds} has no better-sqlite3 for Node 24. Run: eval "$(bash .ci/install-tools)"`);

  // Node follows a link before it resolves an import, so whatever leads to the binary is copied.
  const sqlite = 'node_modules/better-sqlite3';
  cpSync(buildDir, join(dir, 'dist'), { recursive: true });
  for (const path of ['package.json', `${sqlite}/package.json`, `${sqlite}/lib`])
    cpSync(path, join(dir, path), { recursive: true });
  for (const path of ['prompts', 'rubrics', 'node_modules/bindings', 'node_modules/@vscode'])
    symlinkSync(resolve(path), join(dir, path));
  execFileSync('tar', ['-xzf', join(prebuilds, binary), '-C', join(dir, sqlite)]);
  return join(dir, 'dist', 'cli.js');
}
