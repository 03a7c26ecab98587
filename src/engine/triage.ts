import type { RunSummary, Store } from '../ports/store.ts';
import { laneOf } from '../run/lane-choice.ts';
import type { Job } from '../run/priority.ts';
import { reasonToRead } from '../run/steering/adopt.ts';
import type { SearchResult } from '../run/ticket.ts';

export interface Triaged {
  result: SearchResult;
  run: RunSummary | null;
  /** Why the ticket should be read; null when the search shows nothing new. */
  reason: string | null;
}

const BATCH = 200;

/** Sorts search results into those worth reading and the rest, with no request and no memory of the rest. */
export async function* triage(
  results: AsyncIterable<SearchResult>,
  store: Pick<Store, 'summaries'>,
  now: number,
): AsyncGenerator<Triaged> {
  let batch: SearchResult[] = [];
  const judge = async (): Promise<Triaged[]> => {
    const runs = new Map((await store.summaries(batch.map(({ id }) => id))).map((run) => [run.id, run]));
    return batch.map((result) => {
      const run = runs.get(result.id) ?? null;
      if (!run) return { result, run, reason: reasonToRead(result, now) };
      return { result, run, reason: run.revision === result.revision ? null : 'it has changed' };
    });
  };
  for await (const result of results) {
    batch.push(result);
    if (batch.length < BATCH) continue;
    yield* await judge();
    batch = [];
  }
  yield* await judge();
}

export function jobFor({ id, key, status, labels, priority, createdAt }: SearchResult, lanes: string[]): Job {
  return { id, key, status, lane: laneOf(labels, lanes), priority, createdAt };
}
