// npm runs this before it packs, when it installs from a git URL or a folder, and after an install in a clone.
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';

const { INIT_CWD, npm_command: command, npm_config_global: global } = process.env;
const succeeds = (script, env) =>
  spawnSync(process.execPath, [script], { stdio: 'inherit', env: { ...process.env, ...env } }).status === 0;
const build = () =>
  ['build', 'prepare-notices', 'prepare-sbom'].every((name) => succeeds(`scripts/${name}.mjs`));
const hasBundler = () => existsSync('node_modules/esbuild');

if (INIT_CWD === process.cwd() && ['ci', 'install'].includes(command) && global !== 'true') {
  // Someone whose source does not build yet still needs their dependencies.
  if (!hasBundler() || !build()) console.error('dist is not built. `npm run build` builds it.');
} else {
  // With --global, npm installs nothing in the clone, and it hands that flag and --dry-run on to scripts.
  const inClone = { npm_config_global: 'false', npm_config_location: 'project', npm_config_dry_run: 'false' };
  const isInstalled = hasBundler() || succeeds('scripts/ensure-installed.mjs', inClone);
  process.exitCode = isInstalled && build() ? 0 : 1;
}
