import { existsSync, readdirSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { unlessThrown } from '../../basics/unless-thrown.ts';
import { LOCATION_VARIABLES, words } from './environment.ts';
import type { Environment } from './host.ts';
import { isInside, pathList, trace } from './paths.ts';

/** /run is left out for the sockets that it holds, but resolv.conf is often a link into it. */
export const SYSTEM_PATHS = words(
  '/usr /bin /sbin /lib /lib32 /lib64 /etc /etc/resolv.conf /opt /sys /nix /gnu /snap',
);

/** What programs on PATH load from elsewhere in the home, and the files that pick their version. */
const HOME_TOOLCHAINS = words(`
  .rustup .volta .tool-versions .python-version .config/mise/config.toml .local/share/uv/python .cache/ms-playwright
`);

/** Beside a `bin` folder, any of these shows that the parent is one installation and not somebody's files. */
const INSTALLATION_SIGNS = ['lib', 'libexec', 'pyvenv.cfg', 'pkg/tool'];

/** What the programs on PATH need in order to run. Some of the paths may not exist. */
export function toolchainPaths(env: Environment, home: string): string[] {
  const folders = pathList(env.PATH);
  const userBase = env.PYTHONUSERBASE ?? join(home, '.local');
  return [
    ...folders.flatMap((folder) => [folder, installationOf(folder, home)]),
    ...folders.flatMap(linksIn).flatMap((link) => programPaths(link, home)),
    ...LOCATION_VARIABLES.flatMap((name) => pathList(env[name])),
    ...HOME_TOOLCHAINS.map((path) => join(home, path)),
    // Only the versions that have packages, so that pip can still make a private site for another.
    ...entriesOf(join(userBase, 'lib')).map(({ name }) => join(userBase, 'lib', name)),
  ];
}

/** A program and the installation that it belongs to. */
export function programPaths(program: string, home: string): string[] {
  const real = trace(program)?.real;
  if (real === undefined) return [];
  const installation = installationOf(dirname(real), home);
  return installation === dirname(real) ? [program] : [program, installation];
}

/** A script, its neighbours, and what Node looks for in the folders above it. */
export function scriptPaths(script: string, home: string): string[] {
  const route = trace(script);
  if (route === undefined) return [];
  if (route.isFolder) return [script];
  const paths = [...programPaths(script, home), dirname(route.real)];
  for (let folder = dirname(route.real); folder !== '/'; folder = dirname(folder)) {
    paths.push(join(folder, 'node_modules'), join(folder, 'package.json'));
  }
  return paths;
}

function installationOf(folder: string, home: string): string {
  const packages = /^.*?\/node_modules(?=\/|$)/.exec(folder)?.[0];
  if (packages !== undefined) return packages;
  const parent = dirname(folder);
  // ~/.local also holds keyrings and other programs' logins.
  if (isInside(join(home, '.local'), parent)) return folder;
  if (basename(folder) === 'shims') return parent;
  const installed =
    basename(folder) === 'bin' && INSTALLATION_SIGNS.some((sign) => existsSync(join(parent, sign)));
  return installed ? parent : folder;
}

/** pipx, uv, npm and virtual environments all put links on PATH to programs that live elsewhere. */
function linksIn(folder: string): string[] {
  const real = trace(folder)?.real;
  // The distribution's own folders hold a thousand links, all into the system.
  if (real === undefined || ['/usr/bin', '/usr/sbin', '/bin', '/sbin'].includes(real)) return [];
  return entriesOf(real)
    .filter((entry) => entry.isSymbolicLink())
    .map(({ name }) => join(real, name));
}

function entriesOf(folder: string): { name: string; isSymbolicLink(): boolean }[] {
  return unlessThrown(() => readdirSync(folder, { withFileTypes: true })) ?? [];
}
