import { realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { findProgram } from '../adapters/process/paths.ts';
import { DEFAULT_CONFIG, definedVariables, type Runtime } from './runtime.ts';

export function quoted(word: string): string {
  return /^[\w./:@+-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
}

/** A line that the reader can paste, whether or not this installation is on their PATH. */
export function commandLine(
  { env, cwd, installation }: Runtime,
  configFile: string | null,
  args: string,
): string {
  const entry = join(dirname(installation.criticEntry), 'cli.js');
  const onPath = findProgram('lanekeeper', definedVariables(env), cwd);
  // npx and npm scripts put a package's programs on PATH for their own run only.
  const lasting =
    onPath !== undefined && !onPath.includes('/node_modules/.bin/') && realpathSync(onPath) === entry;
  const config =
    configFile === null || configFile === join(cwd, DEFAULT_CONFIG) ? '' : ` --config ${quoted(configFile)}`;
  return `${lasting ? 'lanekeeper' : `node ${quoted(entry)}`} ${args}${config}`;
}
