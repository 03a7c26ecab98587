import { readFile } from 'node:fs/promises';
import type * as z from 'zod';

/** Null when the file does not hold what it should. A power cut can leave one empty. */
export async function readJsonFile<T>(file: string, schema: z.ZodType<T>): Promise<T | null> {
  const text = await readFile(file, 'utf8');
  try {
    return schema.parse(JSON.parse(text));
  } catch {
    return null;
  }
}
