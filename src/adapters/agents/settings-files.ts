import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import type * as z from 'zod';
import { parseJson } from '../../basics/json.ts';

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
