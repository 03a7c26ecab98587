import { homedir, userInfo } from 'node:os';
import { isAbsolute, join, resolve } from 'node:path';
import { checkoutAround } from '../../adapters/git/checkout.ts';
import { isPlainPath } from '../../adapters/process/paths.ts';
import { findSandbox } from '../../adapters/process/sandbox.ts';
import { digest } from '../../basics/digest.ts';
import { literal } from '../../config/literal.ts';
import { isFile } from '../../config/paths.ts';
import { CODING_CLIS, isInstalled, requireCodingCli } from './coding-clis.ts';
import type { Interview } from './interview.ts';

export function chooseAgent({ options, env, cwd, notes }: Interview): { kind: string; command?: string[] } {
  if (options.agentCommand) {
    // The flag's paths start at the current folder, and the config's at its own.
    const anchored = options.agentCommand.map((word) =>
      word.includes('/') && isFile(resolve(cwd, word)) ? resolve(cwd, word) : word,
    );
    return { kind: 'command', command: anchored.map(literal) };
  }
  const kind = options.agent ?? CODING_CLIS.find((name) => isInstalled(name, env)) ?? CODING_CLIS[0];
  requireCodingCli(kind);
  if (!isInstalled(kind, env))
    notes.push(`${kind} is not on PATH. Install it and sign in, or change agents.writer.`);
  return { kind };
}

/**
 * Tools that run in a worktree look upwards for settings, and must not find a checkout's. With no sandbox to show them
 * another, the path must be a plain one too.
 */
export async function chooseStateDir(
  { options, env, cwd, notes }: Interview,
  lane: string,
  configFile: string,
): Promise<string> {
  if (options.stateDir) {
    const dir = resolve(cwd, options.stateDir);
    if (checkoutAround(dir))
      notes.push(`${dir} is inside a checkout, whose settings a worktree's tools may pick up.`);
    return literal(dir);
  }
  const name = `${lane}-${digest(configFile).slice(0, 6)}`;
  const { XDG_STATE_HOME: xdg = '', HOME: home } = env;
  const hasSandbox = 'bwrap' in (await findSandbox(env));
  const suits = (dir: string): boolean => !checkoutAround(dir) && (hasSandbox || isPlainPath(dir));
  if (isAbsolute(xdg) && suits(xdg)) return literal(join(xdg, 'lanekeeper', name));
  const inHome = ['.local/state/lanekeeper', 'lanekeeper-state'].find((dir) =>
    suits(join(home || homedir(), dir)),
  );
  if (inHome) return `~/${inHome}/${name}`;
  return `/var/tmp/lanekeeper-${userInfo().uid}/${name}`;
}
