import { mkdirSync, realpathSync } from 'node:fs';
import { basename, isAbsolute, join } from 'node:path';
import { execa } from 'execa';
import { startAwakeTimer } from './awake-timer.ts';
import { CACHE_VARIABLES } from './environment.ts';
import type { Environment, Host, Sandbox } from './host.ts';
import { mountArguments } from './mounts.ts';
import { findProgram, isPlainPath, trace } from './paths.ts';
import { programPaths, scriptPaths, SYSTEM_PATHS, toolchainPaths } from './toolchains.ts';

/** Not the cgroup's: in a namespace of its own a program cannot find its memory limit, and Java throws when it looks. */
const NAMESPACES = ['--unshare-user-try', '--unshare-ipc', '--unshare-pid', '--unshare-uts'];
const ISOLATION = [...NAMESPACES, '--cap-drop', 'ALL', '--die-with-parent', '--new-session'];
/** File modes keep these from everyone but root, and a daemon in a container often is root. */
const SYSTEM_SECRETS = ['/etc/shadow', '/etc/shadow-', '/etc/gshadow', '/etc/ssh', '/etc/ssl/private'];
const PROBE_TIMEOUT_MS = 10_000;

/** Starts a sandbox, since an installed bubblewrap is often not allowed to work. */
export async function findSandbox(env: Environment): Promise<{ bwrap: string } | { missing: string }> {
  if (process.platform !== 'linux') {
    return {
      missing: 'bubblewrap runs only on Linux. Run Lanekeeper in a Linux container or virtual machine.',
    };
  }
  const bwrap = findProgram('bwrap', env, '/');
  if (bwrap === undefined) {
    return {
      missing: 'bwrap is not on PATH. Install bubblewrap, for example with `apt install bubblewrap`.',
    };
  }
  const mounts = mountArguments({
    standIns: [],
    writable: [],
    readable: SYSTEM_PATHS,
    inferred: [],
    hidden: [],
  });
  const overdue = new AbortController();
  const timer = startAwakeTimer(PROBE_TIMEOUT_MS, () => overdue.abort());
  const probe = await execa(bwrap, [...ISOLATION, '--unshare-net', ...mounts, '--', '/bin/sh', '-c', ':'], {
    cwd: '/',
    extendEnv: false,
    stdin: 'ignore',
    reject: false,
    cancelSignal: overdue.signal,
  });
  timer.clear();
  if (!probe.failed) return { bwrap };
  return {
    missing:
      `${bwrap} cannot start a sandbox (${probe.stderr.trim() || 'it gave no reason'}). ` +
      'Allow unprivileged user namespaces: on Ubuntu with an AppArmor profile for bwrap, ' +
      'in Docker with `--security-opt seccomp=unconfined --security-opt systempaths=unconfined`.',
  };
}

export interface Confinement {
  worktree: string;
  access: 'read' | 'write';
  network: boolean;
  scratch: string;
  /** The folder that stands in for the user's home; absent, a new one in `scratch`. */
  home?: string;
  readable: string[];
  hidden?: string[];
  /** Programs to leave readable with their installations. */
  programs?: string[];
  /** Files to leave readable with their neighbours. */
  scripts?: string[];
}

export interface Launch {
  command: string[];
  env: Environment;
}

/** The path at which agents and commands see a worktree. It stays the same, since installs record it. */
export function placeOf({ sandbox }: Pick<Host, 'sandbox'>, worktree: string): string {
  const real = realpathSync(worktree);
  if (sandbox === null || isPlainPath(real)) return real;
  // Nothing can be added to a root that is the machine's own.
  return join(
    [...sandbox.readable, ...sandbox.writable].includes('/') ? '/tmp' : '/',
    'worktrees',
    basename(real),
  );
}

/**
 * The same launch inside bubblewrap. The home keeps its path but is an empty folder with the toolchains mounted
 * into it, so that whatever has that path written into it still works.
 */
export function confine(
  sandbox: Sandbox,
  launch: Launch,
  confinement: Confinement,
): Launch & { wrapped: true } {
  const { worktree, scratch, home: privateHome = join(scratch, 'home') } = confinement;
  const privateTmp = join(scratch, 'tmp');
  for (const folder of [privateHome, privateTmp]) mkdirSync(folder, { recursive: true });
  const home = homePath(launch.env);
  const place = placeOf({ sandbox }, worktree);

  const mounts = mountArguments({
    standIns: [
      { path: '/tmp', source: privateTmp },
      { path: '/var/tmp', source: privateTmp },
      { path: home, source: privateHome },
    ],
    writable: [scratch, ...sandbox.writable, ...(confinement.access === 'write' ? [worktree] : [])],
    readable: [
      ...SYSTEM_PATHS,
      ...sandbox.readable,
      ...confinement.readable,
      confinement.access === 'write' ? join(worktree, '.git') : worktree,
    ],
    inferred: [
      ...toolchainPaths(launch.env, home),
      ...(confinement.programs ?? []).flatMap((program) => programPaths(program, home)),
      ...(confinement.scripts ?? []).flatMap((script) => scriptPaths(script, home)),
    ],
    hidden: [...sandbox.hidden, ...(confinement.hidden ?? []), ...SYSTEM_SECRETS],
    secrets: sandbox.hidden.filter((path) => !trace(path)?.isFolder),
    moved: { from: realpathSync(worktree), to: place },
  });
  const network = confinement.network ? [] : ['--unshare-net'];
  return {
    command: [sandbox.bwrap, ...ISOLATION, ...network, ...mounts, '--chdir', place, '--', ...launch.command],
    env: { ...launch.env, HOME: home, TMPDIR: '/tmp' },
    wrapped: true,
  };
}

/** The daemon's environment without the caches that a sandbox leaves out. */
export function withoutCaches(env: Environment): Environment {
  return Object.fromEntries(Object.entries(env).filter(([name]) => !CACHE_VARIABLES.includes(name)));
}

/** A service account's home may be unset, missing, or a folder of the system, which cannot be covered. */
function homePath({ HOME = '' }: Environment): string {
  const route = isAbsolute(HOME) ? trace(HOME) : undefined;
  const usable = route?.isFolder && !['/', '/usr/sbin', '/usr/bin', ...SYSTEM_PATHS].includes(route.real);
  return usable ? route.real : '/home/lanekeeper';
}
