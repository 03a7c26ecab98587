import { simpleCommands } from '../../adapters/agents/hook/shell-words.ts';
import type { Lane } from '../../config/schema.ts';
import { checking, failure, pass, warning, type Diagnosis } from '../../ports/diagnosis.ts';
import type { Shell, ShellRequest } from '../../ports/shell.ts';
import { quoted } from '../command-line.ts';

const TIMEOUT_MS = 30_000;
/** Words that come before a program, and variables that are set for it. */
const PREFIX = /^(?:[!{}]|if|then|elif|else|fi|while|until|do|done|exec|time|env|\w+=.*)$/s;
/** After one of these, where the shell finds a program depends on running the line. */
const UNSETTLING = /^(?:cd|pushd|source|\.|eval|case|for|PATH=.*)$/s;

export interface Trial {
  shell: Shell;
  /** Without the repository's files, this is an empty folder. */
  place: Pick<ShellRequest, 'worktree' | 'readable' | 'directory'>;
  hasFiles: boolean;
  where: string;
  signal: AbortSignal;
}

/** Looks for each command's programs as the lane's shell would. No command is run. */
export async function checkPrograms(name: string, lane: Lane, trial: Trial): Promise<Diagnosis[]> {
  const { shell, place, hasFiles, where, signal } = trial;
  const request = { ...place, env: lane.env, timeoutMs: TIMEOUT_MS, network: false };
  const { setup, build } = lane.commands;

  async function check(subject: string, command: string, line: string): Promise<Diagnosis> {
    const programs = programsIn(line);
    // Some shells' `command -v` accepts any file that exists.
    const lookUps = programs.map(
      ({ word }, index) =>
        `${word.includes('/') ? 'test -x' : 'command -v'} ${quoted(word)} >/dev/null || echo absent ${index}`,
    );
    const { exitCode, output } = await shell.run({ ...request, line: [...lookUps, ':'].join('\n') }, signal);
    if (exitCode !== 0)
      return warning(
        subject,
        `Not checked: the shell did not start${where}. ${output}`,
        'Check the sandbox.',
      );
    const absent = programs.filter((_, index) => output.split('\n').includes(`absent ${index}`));
    const list = (some: Program[]): string => [...new Set(some.map(({ word }) => word))].join(', ');
    if (absent.length === 0) return pass(subject, `Found${where}: ${list(programs)}`);

    const excuseFor = (program: Program): string | undefined => {
      const inRepository = /^[^/].*\//.test(program.word);
      const isFirst = program === programs[0];
      if (!program.certain) return 'The command may still find it when it runs.';
      if (inRepository && !hasFiles) return 'The repository could not be read.';
      if (setup && (command !== 'setup' || !isFirst)) return 'The setup command may install it.';
      if (inRepository && (!isFirst || (build && !['setup', 'build'].includes(command))))
        return 'An earlier command may make it.';
      return undefined;
    };
    const lost = absent.filter((program) => excuseFor(program) === undefined);
    const fix = `Install it${where && ' where the sandbox can read it (sandboxPaths.readable)'}, or fix lanes.${name}.commands.${command}.`;
    if (lost.length > 0) return failure(subject, `Not found${where}: ${list(lost)}`, fix);
    const excuses = [...new Set(absent.map(excuseFor))].join(' ');
    return warning(subject, `Not found${where}: ${list(absent)}. ${excuses}`, `If the command fails: ${fix}`);
  }

  const lines: Diagnosis[] = [];
  for (const [command, line] of Object.entries(lane.commands)) {
    if (line === undefined) continue;
    lines.push(
      ...(await checking(`Lane ${name}: ${command}`, 'Check the sandbox.', (subject) =>
        check(subject, command, line),
      )),
    );
  }
  return lines;
}

interface Program {
  word: string;
  /** False when its absence now does not show that the line will fail. */
  certain: boolean;
}

function programsIn(line: string): Program[] {
  const programs: Program[] = [];
  let certain = !/\|\||\$\(|`|\(\)|\bif\b/.test(line);
  for (const { words } of simpleCommands(line)) {
    const word = words.find((one) => !PREFIX.test(one));
    if (words.some((one) => UNSETTLING.test(one) && (one === word || one.startsWith('PATH='))))
      certain = false;
    if (word !== undefined) programs.push({ word, certain: certain && !/^[-~]|[$*]/.test(word) });
  }
  return programs;
}
