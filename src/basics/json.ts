import * as z from 'zod';
import { unlessThrown } from './unless-thrown.ts';

/** Undefined when the text is not JSON, or is JSON of another shape. */
export function parseJson<Schema extends z.ZodType>(
  schema: Schema,
  text: string,
): z.infer<Schema> | undefined {
  return unlessThrown(() => schema.parse(JSON.parse(text)));
}

export const AnyJson = z.unknown();

/** A list that may be null or absent when it is empty. */
export function listOf<Item>(item: z.ZodType<Item>): z.ZodType<Item[]> {
  return z
    .array(item)
    .nullish()
    .transform((items) => items ?? []);
}
