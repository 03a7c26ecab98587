import type { AgentSpec } from '../../config/agent.ts';
import { failure, pass, type Diagnosis } from '../../ports/diagnosis.ts';
import { agentEnvironment } from '../process/environment.ts';
import type { Host } from '../process/host.ts';
import { findProgram } from '../process/paths.ts';
import { runProcess } from '../process/run-process.ts';
import { withScratch } from '../process/scratch.ts';
import { lastWords } from './conclude.ts';
import { missingProgram, sandboxed } from './launch.ts';
import { commandOf } from './options.ts';

const TIMEOUT_MS = 30_000;

/** Whether the program is there, as seen from inside the sandbox. No model is called. */
export async function agentPresence(spec: AgentSpec, host: Host, signal: AbortSignal): Promise<Diagnosis> {
  const { name, args } = commandOf(spec);
  const subject = `agent ${spec.kind === 'command' ? name : spec.kind}`;
  const env = { ...agentEnvironment(host.env, spec), ...spec.env };
  const program = findProgram(name, env, '/');
  if (program === undefined) {
    const fix = "Install it, or set the agent's `command` to where it is.";
    return failure(subject, missingProgram(spec), fix);
  }

  // Starting a `command` agent might call a model, so it is only looked at.
  const command =
    spec.kind === 'command'
      ? ['/bin/sh', '-c', 'test -x "$0" && echo "$0"', program]
      : [program, ...args, '--version'];
  const result = await withScratch(host, (scratch) => {
    const place = { worktree: scratch, access: 'write' as const, readable: [], scratch };
    const launch = sandboxed(host, spec, program, { command, env }, place);
    return runProcess(host, { ...launch, cwd: scratch, timeoutMs: TIMEOUT_MS }, signal);
  });
  signal.throwIfAborted();
  const where = host.sandbox ? ' inside the sandbox' : '';
  if (result.exitCode === 0) return pass(subject, `Found${where}: ${result.stdout.trim()}`);
  return failure(
    subject,
    `${program} does not start${where}. ${lastWords(result)}`.trim(),
    host.sandbox
      ? 'Check that it runs by hand, keep it out of the state folder, and list what it loads among the readable paths of the sandbox.'
      : 'Check that it runs by hand, and install it again if it does not.',
  );
}
