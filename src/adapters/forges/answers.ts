import * as z from 'zod';

/** Forges say "nothing" with null, an empty string or no field at all. */
export const Words = z
  .string()
  .nullish()
  .transform((text) => text ?? '');

export const Link = Words.transform((url) => (url === '' ? null : url));

/** Epoch milliseconds, or zero. */
export const Time = Words.transform((time) => Date.parse(time) || 0);

/** A pull request's revision, from when it was last updated and how many comments it has. */
export function revisionOf(updatedAt: string, ...counts: (number | null | undefined)[]): string {
  return updatedAt && [updatedAt, ...counts].join(' ');
}

/** The item with the highest id for each key; of equals, the first. */
export function latestBy<Item extends { id: number }>(items: Item[], keyOf: (item: Item) => string): Item[] {
  const latest = new Map<string, Item>();
  for (const item of items) {
    if (item.id > (latest.get(keyOf(item))?.id ?? -Infinity)) latest.set(keyOf(item), item);
  }
  return [...latest.values()];
}

export function paragraphs(...parts: (string | null | undefined)[]): string {
  return parts.filter((part) => part?.trim()).join('\n\n');
}
