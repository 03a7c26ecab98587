import { createInterface } from 'node:readline/promises';
import { Writable } from 'node:stream';
import { UsageError } from '../../basics/errors.ts';
import { environmentIn } from '../../config/load.ts';
import type { Terminal } from '../terminal.ts';
import type { InitOptions } from './options.ts';

/** Where `init` gets its answers, and what it has to tell of them. */
export interface Interview {
  options: InitOptions;
  /** As the config will see it, with the `.env` beside it. */
  env: Record<string, string>;
  cwd: string;
  signal: AbortSignal;
  /** Undefined with no terminal, or for an empty answer. */
  ask(question: string): Promise<string | undefined>;
  /** What the reader should know of a choice that was made for them. */
  notes: string[];
}

export async function startInterview(
  terminal: Terminal,
  configDir: string,
  options: InitOptions,
): Promise<Interview> {
  const { cwd, signal, stderr } = terminal;
  const env = await environmentIn(configDir, terminal.env);

  async function ask(question: string): Promise<string | undefined> {
    if (!stderr.isTTY) return undefined;
    const input = terminal.stdin();
    if (!('isTTY' in input && input.isTTY)) return undefined;
    const output = new Writable({
      write(chunk: Buffer, _encoding, done) {
        stderr.write(chunk.toString());
        done();
      },
    });
    const lines = createInterface({ input, output, terminal: false });
    const closed = new Promise<string>((resolve) => lines.once('close', () => resolve('')));
    try {
      return (await Promise.race([lines.question(`${question} `, { signal }), closed])).trim() || undefined;
    } finally {
      lines.close();
    }
  }
  return { options, env, cwd, signal, ask, notes: [] };
}

export function missing(problem: string, flag: string): never {
  throw new UsageError(`${problem} Give it with ${flag}.`);
}

/** The first of these variables that holds something. */
export function variableAmong({ env }: Interview, names: string[]): string | undefined {
  return names.find((name) => env[name]?.trim());
}

export function reference(variable: string): string {
  return `\${${variable}}`;
}
