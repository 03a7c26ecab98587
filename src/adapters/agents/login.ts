import {
  existsSync,
  mkdirSync,
  readFileSync,
  realpathSync,
  renameSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { dirname } from 'node:path';
import * as z from 'zod';
import { parseJson } from '../../basics/json.ts';
import { trace } from '../process/paths.ts';
import type { Invocation } from './driver.ts';

const Login = z.record(z.string(), z.unknown());

/**
 * Runs `work` with copies of the user's login files, so that the CLI sees nothing else of its usual folder.
 * A renewed login is copied back: providers retire the old token, and the user would be signed out.
 */
export async function withLogins<T>(logins: Invocation['logins'], work: () => Promise<T>): Promise<T> {
  const lent = logins.flatMap(({ original, copy }) => {
    const before = readIfPresent(original);
    if (before === undefined) return [];
    writePrivate(copy, before);
    return { original, copy, before };
  });
  try {
    return await work();
  } finally {
    for (const { original, copy, before } of lent) {
      // A link or a pipe in the copy's place would have us read what the agent may not, or wait for ever.
      const after =
        trace(copy)?.real === copy && statSync(copy).isFile() ? readFileSync(copy, 'utf8') : before;
      if (after === before || !parseJson(Login, after) || readIfPresent(original) !== before) continue;
      const target = realpathSync(original);
      writePrivate(`${target}.${process.pid}`, after);
      renameSync(`${target}.${process.pid}`, target);
    }
  }
}

export function readIfPresent(file: string): string | undefined {
  return existsSync(file) ? readFileSync(file, 'utf8') : undefined;
}

/** The CLIs allow comments and trailing commas in their JSON. Undefined when the file is absent or unusable. */
export function readSettings<Schema extends z.ZodType>(
  schema: Schema,
  file: string,
): z.infer<Schema> | undefined {
  const json = (readIfPresent(file) ?? '')
    .replace(/("(?:\\.|[^"\\])*")|\/\/.*|\/\*[^]*?\*\//g, '$1')
    .replace(/("(?:\\.|[^"\\])*")|,(?=\s*[}\]])/g, '$1');
  return parseJson(schema, json.trim());
}

export function writePrivate(file: string, text: string): string {
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, text, { mode: 0o600 });
  return file;
}
