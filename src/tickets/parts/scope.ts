import type { Clock } from '../../ports/clock.ts';
import type { Store } from '../../ports/store.ts';
import type { Tracker } from '../../ports/tracker.ts';
import type { Run } from '../../run/run.ts';
import { DAY_MS } from '../../run/spend.ts';
import { claimedParentId } from '../../run/steering/from-parent.ts';
import type { SearchResult, Ticket, TicketRef } from '../../run/ticket.ts';

/** A cancelled ticket never finishes, and its parts must not lengthen every search for ever. */
const PARKED_MS = 7 * DAY_MS;

/** A part is in scope while its parent is, whether or not the tracker's own query would find it. */
export class PartsScope {
  readonly #tracker: Pick<Tracker, 'search' | 'read' | 'matchesQuery'>;
  readonly #store: Pick<Store, 'splitRuns'>;
  readonly #clock: Clock;
  /** By id, the revision at which each part was last given out. Null for one that is gone, or names no such parent. */
  #shown = new Map<string, string | null>();
  /** Ids of the parents that are out of scope. */
  readonly #outside = new Set<string>();

  constructor(
    tracker: Pick<Tracker, 'search' | 'read' | 'matchesQuery'>,
    store: Pick<Store, 'splitRuns'>,
    clock: Clock,
  ) {
    this.#tracker = tracker;
    this.#store = store;
    this.#clock = clock;
  }

  async matches(ticket: TicketRef): Promise<boolean> {
    return this.#tracker.matchesQuery(topOf(ticket, await this.#store.splitRuns()));
  }

  async *search(withinMs: number | null): AsyncGenerator<SearchResult> {
    const splits = await this.#store.splitRuns();
    const followed = splits.filter(
      ({ position }) => position.state !== 'parked' || this.#clock.now() - position.seen.moves.at < PARKED_MS,
    );
    if (withinMs === null) this.#outside.clear();
    const shown = new Map(withinMs === null ? [] : this.#shown);
    const parts = followed.flatMap(partsOf).filter(({ id }) => shown.get(id) !== null);
    const found = new Map<string, SearchResult>();
    for await (const result of this.#tracker.search(withinMs, parts)) {
      // One that is back may bring back a part that is split in its turn.
      if (this.#outside.has(result.id)) this.#outside.clear();
      if (parts.some(({ id }) => id === result.id)) found.set(result.id, result);
      else yield result;
    }

    for (const parent of followed.filter(({ id }) => !this.#outside.has(id))) {
      const own = partsOf(parent).filter(({ id }) => shown.get(id) !== null);
      const hasNews = own.some(
        ({ id }) => !shown.has(id) || (found.get(id)?.revision ?? shown.get(id)) !== shown.get(id),
      );
      if (hasNews && !(await this.#tracker.matchesQuery(topOf({ id: parent.id, key: parent.key }, splits)))) {
        this.#outside.add(parent.id);
        for (const { id } of own) shown.delete(id);
        continue;
      }
      for (const { id } of own) {
        const result = shown.has(id) ? found.get(id) : await this.#firstSight(id, parent, found.get(id));
        if (result !== undefined) shown.set(id, result && result.revision);
        if (result) yield result;
      }
    }
    this.#shown = shown;
  }

  /** It may have changed long ago, or too lately for a search. And the list came from a record that people can edit. */
  async #firstSight(id: string, parent: Run, found: SearchResult | undefined): Promise<SearchResult | null> {
    const ticket = await this.#tracker.read(id);
    if (!ticket) return null;
    const isOwn =
      claimedParentId(ticket) === parent.id || (await this.#tracker.matchesQuery({ id, key: ticket.key }));
    return isOwn ? resultOf(ticket, found?.updatedAt ?? this.#clock.now()) : null;
  }
}

function partsOf({ planning }: Run): TicketRef[] {
  return planning.split?.parts.map(({ id, key }) => ({ id, key })) ?? [];
}

/** The ticket itself, or the one at the top of the splits that it came from. */
function topOf(ticket: TicketRef, splits: Run[]): TicketRef {
  const parent = splits.find((run) => partsOf(run).some(({ id }) => id === ticket.id));
  if (!parent) return ticket;
  return topOf(
    { id: parent.id, key: parent.key },
    splits.filter((run) => run !== parent),
  );
}

function resultOf(ticket: Ticket, updatedAt: number): SearchResult {
  const { id, key, summary, labels, status, priority, createdAt, revision, comments } = ticket;
  const hasRecord = ticket.record !== null;
  return {
    id,
    key,
    summary,
    labels,
    status,
    priority,
    createdAt,
    revision,
    comments,
    updatedAt,
    hasRecord,
    mayHaveBeenReady: true,
  };
}
