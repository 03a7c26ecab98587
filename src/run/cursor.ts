import * as z from 'zod';

/** How far a list of comments or moves has been read. Several entries can share a timestamp, hence the ids. */
export const Cursor = z.object({ at: z.number(), ids: z.array(z.string()) });
export type Cursor = z.infer<typeof Cursor>;

interface Entry {
  id: string;
  at: number;
}

export function cursorAt(at: number): Cursor {
  return { at, ids: [] };
}

export function unread<T extends Entry>(entries: T[], cursor: Cursor): T[] {
  return entries.filter(({ id, at }) => at > cursor.at || (at === cursor.at && !cursor.ids.includes(id)));
}

export function advance(cursor: Cursor, entries: Entry[]): Cursor {
  return unread(entries, cursor).reduce<Cursor>((read, { id, at }) => {
    if (at < read.at) return read;
    return { at, ids: at === read.at ? [...read.ids, id] : [id] };
  }, cursor);
}
