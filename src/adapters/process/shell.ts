import { join } from 'node:path';
import { quoted } from '../../basics/quoted.ts';
import type { Shell, ShellRequest, ShellResult } from '../../ports/shell.ts';
import { watchingDiskSpace } from './disk-room.ts';
import { allowedEnvironment } from './environment.ts';
import type { Host } from './host.ts';
import { runConfined, type ConfinedResult } from './run-confined.ts';
import { runProcess, type ProcessResult } from './run-process.ts';
import { placeOf, withoutCaches, type Launch } from './sandbox.ts';
import { withScratch, worktreeHome } from './scratch.ts';
import { Turns } from './turns.ts';

const KEPT_OUTPUT_CHARS = 4 * 1024 * 1024;

/** One for the process, since ports are the machine's, whichever config a command runs under. */
const TURNS = new Turns();

export function createShell(host: Host): Shell {
  return {
    placeOf: async (worktree) => placeOf(host, worktree),
    async run(request, signal) {
      signal.throwIfAborted();
      const run = (): Promise<ConfinedResult & Pick<ShellResult, 'fullDisk'>> =>
        watchingDiskSpace(request.worktree, { ...host.env, ...request.env }, () =>
          runLine(host, request, signal),
        );
      const { exitCode, ended, output, durationMs, fullDisk, wasShared, refused } = request.turn
        ? await TURNS.take(request.turn, signal, run)
        : { ...(await run()), wasShared: false };
      signal.throwIfAborted();
      return {
        exitCode: ended === null ? exitCode : null,
        timedOut: ended === 'time',
        output,
        durationMs,
        fullDisk: exitCode === 0 ? null : fullDisk,
        wasShared,
        refused,
      };
    },
  };
}

async function runLine(host: Host, request: ShellRequest, signal: AbortSignal): Promise<ConfinedResult> {
  const { sandbox } = host;
  const { worktree, directory = '.', timeoutMs, network, allow, readable } = request;
  const entering = directory === '.' ? '' : `cd ${quoted(`./${directory}`)} || exit 127\n`;
  const inherited = allowedEnvironment(sandbox ? withoutCaches(host.env) : host.env);
  const plain = {
    command: ['/bin/sh', '-c', entering + request.line],
    env: { ...inherited, CI: 'true', ...request.env },
  };
  const limits = { timeoutMs, maxOutputChars: Infinity, keepChars: KEPT_OUTPUT_CHARS };
  const run = (launch: Launch): Promise<ProcessResult> =>
    runProcess(host, { ...launch, ...limits, cwd: worktree }, signal);
  if (sandbox === null) return { ...(await run(plain)), refused: [] };

  const home = await worktreeHome(host, worktree);
  // As a mount of its own, `.git` cannot be swapped for a link that a later sandbox would follow.
  const writable = [...sandbox.writable, ...(request.writable ?? []), join(worktree, '.git')];
  const place = { worktree, access: 'write' as const, network, allow, readable, home };
  return withScratch(host, (scratch) =>
    runConfined({ ...host, sandbox: { ...sandbox, writable } }, plain, { ...place, scratch }, run),
  );
}
