import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { UsageError } from '../basics/errors.ts';
import { narrowToCheckout } from './reading/checkout-only.ts';
import { credentialsIn } from './credentials.ts';
import { followFallbacks } from './reading/fallback.ts';
import { isFile, withAbsolutePaths } from './paths.ts';
import { keyName } from './reading/problems.ts';
import { readText } from './read-text.ts';
import { Config } from './schema.ts';
import { explainIssues } from './reading/schema-problems.ts';
import { shieldPlaceholders, substituteVariables } from './reading/variables.ts';
import { parseYaml } from './reading/yaml-source.ts';

export interface LoadedConfig {
  config: Config;
  /** Absolute. */
  file: string;
  /** The `.env` beside the file, under the real environment. */
  env: Record<string, string>;
  /** The credentials in the config, for redaction. */
  secrets: string[];
}

type Environment = Record<string, string | undefined>;

/** With `checkout`, for a review: every lane's repository is that folder, and no tracker, forge or mail need be set up. */
export async function loadConfig(
  path: string,
  realEnv: Environment,
  checkout?: string,
): Promise<LoadedConfig> {
  const file = resolve(path);
  if (!existsSync(file)) {
    throw new UsageError(
      `${file} does not exist. Write one with "lanekeeper init", or name one with --config.`,
    );
  }
  const source = parseYaml(shieldPlaceholders(await readText(file)), file);
  const env = await environmentIn(dirname(file), realEnv);
  if (checkout !== undefined) narrowToCheckout(source.document, checkout);
  const unfilled = substituteVariables(source.document, env);
  const { data, problems: ofFallbacks } = followFallbacks(source.data());
  // Compiling a parser for each object costs more than it saves on one file.
  const { data: parsed, error } = Config.safeParse(data, { jitless: true });
  const problems = [...(error ? explainIssues(Config, data, error.issues) : []), ...ofFallbacks];

  // A value whose variable is missing has one thing to fix, whatever else its placeholder fails.
  const unfilledKeys = new Set(unfilled.map((problem) => keyName(problem.path)));
  const all = [...unfilled, ...problems.filter((problem) => !unfilledKeys.has(keyName(problem.path)))];
  if (parsed === undefined || all.length > 0) throw source.refusal(all);

  const config = withAbsolutePaths(parsed, dirname(file), env.HOME || homedir());
  return { config, file, env, secrets: credentialsIn(config) };
}

export async function environmentIn(dir: string, realEnv: Environment): Promise<Record<string, string>> {
  const file = join(dir, '.env');
  // Python projects often keep a virtual environment in a folder of this name.
  const env: Record<string, string> = isFile(file)
    ? (await import('dotenv')).default.parse(await readText(file))
    : {};
  for (const [name, value] of Object.entries(realEnv)) {
    if (value !== undefined) env[name] = value;
  }
  return env;
}
