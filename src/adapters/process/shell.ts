import type { Shell, ShellRequest } from '../../ports/shell.ts';
import { watchingDiskSpace } from './disk-room.ts';
import { allowedEnvironment } from './environment.ts';
import type { Host } from './host.ts';
import { runProcess, type ProcessResult } from './run-process.ts';
import { confine, withoutCaches, type Launch } from './sandbox.ts';
import { withScratch, worktreeHome } from './scratch.ts';

const KEPT_OUTPUT_CHARS = 4 * 1024 * 1024;

export function createShell(host: Host): Shell {
  return {
    async run(request, signal) {
      signal.throwIfAborted();
      const { exitCode, ended, output, durationMs, fullDisk } = await watchingDiskSpace(
        request.worktree,
        { ...host.env, ...request.env },
        () => runLine(host, request, signal),
      );
      signal.throwIfAborted();
      return {
        exitCode: ended === null ? exitCode : null,
        timedOut: ended === 'time',
        output,
        durationMs,
        fullDisk: exitCode === 0 ? null : fullDisk,
      };
    },
  };
}

async function runLine(host: Host, request: ShellRequest, signal: AbortSignal): Promise<ProcessResult> {
  const { sandbox } = host;
  const { worktree, timeoutMs, network, readable } = request;
  const inherited = allowedEnvironment(sandbox ? withoutCaches(host.env) : host.env);
  const plain = {
    command: ['/bin/sh', '-c', request.line],
    env: { ...inherited, CI: 'true', ...request.env },
  };
  const limits = { timeoutMs, maxOutputChars: Infinity, keepChars: KEPT_OUTPUT_CHARS };
  const run = (launch: Launch): Promise<ProcessResult> =>
    runProcess(host, { ...launch, ...limits, cwd: worktree }, signal);
  if (sandbox === null) return run(plain);

  const home = await worktreeHome(host, worktree);
  return withScratch(host, (scratch) =>
    run(
      confine({ ...sandbox, writable: [...sandbox.writable, ...(request.writable ?? [])] }, plain, {
        worktree,
        access: 'write',
        network,
        readable,
        scratch,
        home,
      }),
    ),
  );
}
