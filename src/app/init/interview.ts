import { UsageError } from '../../basics/errors.ts';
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
