import { dirname } from 'node:path';
import { finalJson } from '../basics/json-in-text.ts';
import type { AgentSpec } from '../config/agent.ts';
import { AgentResult, UNKNOWN_USAGE, type AgentRequest, type OnOutput } from '../ports/agent.ts';
import { fullDiskMessage } from '../ports/shell.ts';
import { inheritedBy } from './agents/claude-settings.ts';
import { isDiskFull } from './process/disk-room.ts';
import type { Host } from './process/host.ts';
import { OUTPUT_LIMIT_CHARS, runProcess, type ProcessResult } from './process/run-process.ts';

/** The process keeps its agent to the time limit; ours only catches a process that hangs itself. */
const SLACK_MS = 30_000;
/** The result holds both the agent's answer and its transcript, escaped. */
const RESULT_CHARS = 4 * OUTPUT_LIMIT_CHARS;
const STDERR_SHOWN = 1000;

/** One call to a judge, in a process of its own that never holds a tracker or forge token. */
export async function runCritic(
  host: Host,
  entry: string,
  job: { agent: AgentSpec; brief: unknown; request: Pick<AgentRequest, 'worktree' | 'limits'> },
  signal: AbortSignal,
  onOutput?: OnOutput,
): Promise<AgentResult> {
  const { env, ...machine } = host;
  const { brief, request, agent } = job;
  // The agent's own ceilings are already in the request, and a fallback's variables are not this call's business.
  const program = { ...agent, timeout: undefined, silence: undefined, fallback: undefined };
  const result = await runProcess(
    host,
    {
      command: [process.execPath, entry],
      cwd: dirname(entry),
      env: inheritedBy(agent, env),
      input: JSON.stringify({
        host: { ...machine, daemonPid: process.pid },
        agent: program,
        brief,
        request,
        live: onOutput !== undefined,
      }),
      timeoutMs: request.limits.timeoutMs + SLACK_MS,
      getsHeartbeats: true,
      maxOutputChars: RESULT_CHARS,
      keepChars: RESULT_CHARS,
      onLine(line) {
        const [, encoded] = /^output (.*)/.exec(line) ?? [];
        if (encoded !== undefined) onOutput?.(Buffer.from(encoded, 'base64').toString());
        return undefined;
      },
    },
    signal,
  );
  const reported = AgentResult.safeParse(finalJson(result.stdout));
  if (result.exitCode === 0 && reported.success) return reported.data;
  const { durationMs, stderr } = result;
  const receipt = { usage: UNKNOWN_USAGE, durationMs, transcript: stderr };
  if (await isDiskFull(request.worktree))
    return { kind: 'unavailable', reason: fullDiskMessage(request.worktree), ...receipt };
  const reason =
    `The critic process ${fateOf(result)} without a result. ${stderr.slice(-STDERR_SHOWN)}`.trim();
  return { kind: 'failed', reason, ...receipt };
}

function fateOf({ ended, exitCode }: ProcessResult): string {
  if (ended !== null) return `ended (${ended})`;
  return exitCode === null ? 'was killed' : `exited with code ${exitCode}`;
}
