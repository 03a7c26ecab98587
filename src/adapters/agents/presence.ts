import type { AgentSpec } from '../../config/agent.ts';
import { failure, pass, warning, type Diagnosis } from '../../ports/diagnosis.ts';
import type { Host } from '../process/host.ts';
import { findProgram } from '../process/paths.ts';
import { runProcess } from '../process/run-process.ts';
import { withScratch } from '../process/scratch.ts';
import { inheritedBy } from './claude-settings.ts';
import { lastWords } from './conclude.ts';
import { missingProgram, runLaunch } from './launch.ts';
import { commandOf } from './options.ts';

const TIMEOUT_MS = 30_000;

/** Claude Code got `--restricted` in this one. The others' are the lowest that have been tested. */
const LOWEST_VERSIONS = { claude: '2.1.248', codex: '0.177.0', gemini: '0.72.0', opencode: '1.19.0' };

/** Whether the program is there, as seen from inside the sandbox. No model is called. */
export async function agentPresence(spec: AgentSpec, host: Host, signal: AbortSignal): Promise<Diagnosis> {
  const { name, args } = commandOf(spec);
  const subject = `agent ${spec.kind === 'command' ? name : spec.kind}`;
  const env = { ...inheritedBy(spec, host.env), ...spec.env };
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
    const place = { worktree: scratch, access: 'write' as const, readable: [], scratch, allow: undefined };
    return runLaunch(host, spec, { program, launch: { command, env }, place }, (launch) =>
      runProcess(host, { ...launch, cwd: scratch, timeoutMs: TIMEOUT_MS }, signal),
    );
  });
  signal.throwIfAborted();
  const where = host.sandbox ? ' inside the sandbox' : '';
  if (result.exitCode === 0)
    return lineFor(spec, subject, `Found${where}: ${result.stdout.trim()}`, result.stdout);
  return failure(
    subject,
    `${program} does not start${where}. ${lastWords(result)}`.trim(),
    host.sandbox
      ? 'Check that it runs by hand, keep it out of the state folder, and list what it loads among the readable paths of the sandbox.'
      : 'Check that it runs by hand, and install it again if it does not.',
  );
}

function lineFor({ kind }: AgentSpec, subject: string, found: string, printed: string): Diagnosis {
  if (kind === 'command') return pass(subject, found);
  const [version, lowest] = [/\d+\.\d+\.\d+/.exec(printed)?.[0], LOWEST_VERSIONS[kind]];
  const fix = `Install ${kind} ${lowest} or later.`;
  if (version === undefined) return warning(subject, `${found}, which names no version.`, fix);
  return version.localeCompare(lowest, 'en', { numeric: true }) < 0
    ? failure(subject, `${found}, which is too old.`, fix)
    : pass(subject, found);
}
