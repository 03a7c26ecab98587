import { LRUCache } from 'lru-cache';
import type { TicketRef } from '../../../run/ticket.ts';
import type { Site } from './api/site.ts';
import type { JiraComment } from './api/wire.ts';
import { commentsFrom } from './comments.ts';

/** Fewer than this come in one request. */
const LONG = 50;
/** The newest are always read again, since those are the ones that people edit. */
const NEWEST = 20;
/** How late an edit to an older one may be seen. */
const KEPT_MS = 60_000;

/** A ticket is read many times while it is worked on. This spares reading all its older comments each time. */
export class LongDiscussions {
  readonly #site: Site;
  readonly #known = new LRUCache<string, JiraComment[]>({ max: 8, ttl: KEPT_MS, ttlAutopurge: true });

  constructor(site: Site) {
    this.#site = site;
  }

  has(id: string): boolean {
    return this.#known.has(id);
  }

  async commentsOn({ id, key }: TicketRef): Promise<JiraComment[]> {
    const known = this.#known.get(id);
    if (known) {
      const from = known.length - NEWEST;
      const newest = await commentsFrom(this.#site, key, from);
      // A deletion shifts every later comment.
      if (newest[0]?.id === known[from]?.id) return [...known.slice(0, from), ...newest];
    }
    const all = await commentsFrom(this.#site, key, 0);
    this.#known.set(id, all.length > LONG ? all : undefined);
    return all;
  }
}
