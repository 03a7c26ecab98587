import { LRUCache } from 'lru-cache';
import type { Store } from '../ports/store.ts';
import type { Run } from '../run/run.ts';

/** When each waiting run began to wait. That is in its events, which are read once for each wait. */
export function waitsIn(store: Pick<Store, 'events'>): (run: Run) => Promise<number> {
  const known = new LRUCache<string, number>({ max: 10_000 });
  return async ({ id, createdAt, position: { sequence, wait } }) => {
    const name = `${id} ${sequence} ${wait?.reason}`;
    const since =
      known.get(name) ??
      (await store.events(id)).findLast(({ data }) => data.outcome === 'waiting')?.at ??
      createdAt;
    known.set(name, since);
    return since;
  };
}
