import { execa } from 'execa';
import { capture } from './capture.ts';
import { sendHeartbeats } from './heartbeat.ts';
import type { Environment, Host } from './host.ts';
import { withInputFile } from './input-file.ts';
import { endOrphans, register, type Registration } from './orphans.ts';
import { MARK_VARIABLE } from './process-table.ts';
import { killTree, membersOf, sendSignal, type ProcessTree } from './process-tree.ts';
import { happensWithin, startWatchdog, type Ending } from './watchdog.ts';

export const OUTPUT_LIMIT_CHARS = 32 * 1024 * 1024;
const GRACE_MS = 3000;
/** How long a pipe may stay open after the leader has gone: enough for a `tee` to flush. */
const DRAIN_MS = 200;

export interface ProcessRequest {
  command: string[];
  cwd: string;
  /** The whole environment: nothing is inherited. */
  env: Environment;
  /** All that there is to read on stdin. */
  input?: string;
  timeoutMs: number;
  silenceMs?: number;
  /** The limits stand still while that process, our parent, sends no heartbeats. */
  daemonPid?: number | undefined;
  /** The child keeps limits of its own, and is sent heartbeats. */
  getsHeartbeats?: boolean;
  /** Between SIGTERM and SIGKILL. */
  graceMs?: number;
  /** Past this, on both streams together, the process is ended. */
  maxOutputChars?: number;
  /** Past this, only the start and end of the output are kept. */
  keepChars?: number;
  /** The leader is a sandbox, which would answer SIGTERM by killing the program inside. */
  wrapped?: boolean;
  /** Gets both streams as they arrive. */
  onOutput?: ((text: string) => void) | undefined;
  /** Gets each line of stdout. `finished` gives the process a moment to exit; `stop` ends it now. */
  onLine?: (line: string) => 'finished' | 'stop' | undefined;
}

export interface ProcessResult {
  /** Null when a signal ended it, or it never started. */
  exitCode: number | null;
  stdout: string;
  stderr: string;
  /** Both streams as they arrived. */
  output: string;
  durationMs: number;
  /** Null when it ended by itself. With `unstarted`, `stderr` says why. */
  ended: Ending | 'unstarted' | null;
}

type RunHost = Pick<Host, 'processDir' | 'scratchDir'>;
type Outcome = Omit<ProcessResult, 'durationMs'>;

/** Runs one program in its own process group. When this returns, nothing in that group is left. */
export async function runProcess(
  host: RunHost,
  request: ProcessRequest,
  signal: AbortSignal,
): Promise<ProcessResult> {
  const startedAt = performance.now();
  const registration = await register(host);
  try {
    const outcome = signal.aborted
      ? neverRan('abort', '')
      : await withInputFile(host.processDir, request.input ?? '', (stdin) =>
          supervise(request, stdin, registration, signal),
        );
    // A critic process that was killed leaves its own agent behind.
    if (outcome.exitCode === null) await endOrphans(host);
    return { ...outcome, durationMs: Math.round(performance.now() - startedAt) };
  } finally {
    registration.release();
  }
}

async function supervise(
  request: ProcessRequest,
  stdin: number,
  registration: Registration,
  signal: AbortSignal,
): Promise<Outcome> {
  const { command, maxOutputChars = OUTPUT_LIMIT_CHARS, keepChars = OUTPUT_LIMIT_CHARS, onLine } = request;
  const { tree } = registration;
  const child = execa(command[0] ?? '', command.slice(1), {
    cwd: request.cwd,
    env: { ...request.env, [MARK_VARIABLE]: tree.mark },
    extendEnv: false,
    // @ts-expect-error execa takes any descriptor, but its types stop at 9.
    stdio: [stdin, 'pipe', 'pipe'],
    detached: true,
    buffer: false,
    reject: false,
  });
  const { pid } = child;
  if (pid === undefined) return neverRan('unstarted', (await child).originalMessage ?? 'It did not start.');

  // execa's own promise and time-out wait for the pipes, which a grandchild may hold for ever.
  const exited = new Promise<null>((resolve) => child.once('exit', () => resolve(null)));
  const watchdog = startWatchdog(request, signal);
  const stopHeartbeats = request.getsHeartbeats ? sendHeartbeats(pid) : undefined;
  const pipes = capture(child, keepChars, {
    onData(text, totalChars) {
      request.onOutput?.(text);
      if (totalChars > maxOutputChars) watchdog.raise('output');
      else watchdog.heardOutput();
    },
    onLine:
      onLine &&
      ((line) => {
        const wish = onLine(line);
        if (wish === 'finished') watchdog.expectExit();
        if (wish === 'stop') watchdog.raise('stopped');
      }),
  });

  let ended: Outcome['ended'] = null;
  let tidy = false;
  try {
    await registration.started(pid);
    ended = await Promise.race([exited, watchdog.alarm]);
    if (ended === null) tidy = (await happensWithin(pipes.closed, DRAIN_MS)) && child.exitCode === 0;
    else {
      await askToStop(pid, tree, request.wrapped);
      await happensWithin(exited, request.graceMs ?? GRACE_MS);
    }
  } finally {
    watchdog.dismiss();
    stopHeartbeats?.();
    // Searching every process for descendants that left the group takes time, which a tidy exit is spared.
    if (!tidy) await killTree(tree);
    sendSignal(-pid, 'SIGKILL');
  }
  if (!tidy) await happensWithin(Promise.all([exited, pipes.closed]), DRAIN_MS);
  return { ...pipes.finish(), exitCode: child.exitCode, ended };
}

async function askToStop(leader: number, tree: ProcessTree, wrapped = false): Promise<void> {
  const targets = wrapped ? (await membersOf(tree)).map(({ pid }) => pid) : [-leader];
  for (const target of targets) if (target !== leader) sendSignal(target, 'SIGTERM');
}

function neverRan(ended: 'abort' | 'unstarted', reason: string): Outcome {
  return { exitCode: null, stdout: '', stderr: reason, output: reason, ended };
}
