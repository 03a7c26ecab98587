import type * as z from 'zod';
import { readText } from './read-text.ts';
import { explainIssues } from './reading/schema-problems.ts';
import { parseYaml } from './reading/yaml-source.ts';

/** Reads a YAML file as it is written, with no `${NAME}`. A UsageError lists every problem with its line. */
export async function readYaml<S extends z.ZodType>(file: string, schema: S): Promise<z.output<S>> {
  const source = parseYaml(await readText(file), file);
  const data = source.data();
  const result = schema.safeParse(data);
  if (!result.success) throw source.refusal(explainIssues(schema, data, result.error.issues));
  return result.data;
}
