import type * as z from 'zod';
import type { Paging } from './wire.ts';

const PAGES_AT_ONCE = 5;

/** Every item, once. The server chooses the size of a page, which the first one shows. */
export async function allPages<T extends { id: string }>(
  pageAt: (startAt: number) => Promise<z.infer<typeof Paging> & { values: T[] }>,
): Promise<T[]> {
  const found = new Map<string, T>();
  let starts = [0];
  while (starts.length > 0) {
    const pages = await Promise.all(starts.map(async (start) => ({ start, ...(await pageAt(start)) })));
    const known = found.size;
    let next = starts[0] ?? 0;
    let size = 0;
    let end = 0;
    for (const { start, values, total, isLast } of pages) {
      // A page came short, so those after it leave a gap.
      if (start !== next) break;
      for (const item of values) found.set(item.id, item);
      size = values.length;
      next += size;
      end = total ?? (isLast === false ? next + 1 : next);
    }
    if (found.size === known || size === 0) break;
    starts = Array.from({ length: PAGES_AT_ONCE }, (_, index) => next + index * size).filter(
      (start) => start < end,
    );
  }
  return [...found.values()];
}
