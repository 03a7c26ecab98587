import { isDeepStrictEqual } from 'node:util';
import { isOutage, messageOf, ServiceError } from '../basics/errors.ts';
import type { Absences } from '../ports/store.ts';
import { asGone } from '../run/gone.ts';
import { DAY_MS } from '../run/spend.ts';
import type { Agenda } from './agenda.ts';
import { HeldRun } from './held-run.ts';
import type { Engine } from './setup.ts';

export function putAsideAsGone(held: HeldRun): Promise<void> {
  return held.commit(asGone(held.run), [
    { kind: 'gone', summary: 'The ticket has been deleted, or can no longer be read' },
  ]);
}

/**
 * Finds out which of the runs that a full search left out have lost their ticket. A search proves nothing: it
 * lags, may be cut short, and omits what has left the query. So each is read, and one that is there is left as it is.
 */
export async function checkAbsent(engine: Engine, agenda: Agenda, ids: string[]): Promise<void> {
  const { store, clock, signal, log } = engine;
  const before = await store.absences();
  const after: Absences = {};
  let mayAsk = true;
  for (const id of ids) {
    const run = await store.run(id);
    if (!run || run.position.state === 'parked') continue;
    const known = before[id];
    const absence = { searches: (known?.searches ?? 0) + 1, readAt: known?.readAt ?? 0 };
    if (!isDue(absence, clock.now())) {
      after[id] = absence;
      continue;
    }
    // Unless it is read now, it is due again at the next full search.
    if (known) after[id] = known;
    if (!mayAsk) continue;
    try {
      if (await isThere(engine, agenda, id)) after[id] = { ...absence, readAt: clock.now() };
    } catch (error) {
      signal.throwIfAborted();
      log.warn(
        { ticket: run.key, reason: messageOf(error) },
        'could not read a ticket that the search omits',
      );
      if (!isOutage(error)) after[id] = { ...absence, readAt: clock.now() };
      mayAsk = !concernsEveryRequest(error);
    }
  }
  if (!isDeepStrictEqual(after, before)) await store.setAbsences(after);
}

/** A ticket that has left the query may stay away for good, and may still be deleted one day. */
function isDue({ searches, readAt }: Absences[string], now: number): boolean {
  return Number.isInteger(Math.log2(searches)) || Math.abs(now - readAt) >= DAY_MS;
}

/** Parks the run if the ticket is gone. That takes no slot, so neither a pause nor a long queue delays it. */
async function isThere(engine: Engine, agenda: Agenda, id: string): Promise<boolean> {
  const { store, setup } = engine;
  if (await setup().tracker.read(id)) return true;
  // A run that holds a slot finds out by itself.
  if (agenda.slotOf(id)) return false;
  const lease = await store.claim(id);
  const run = await store.run(id);
  if (run) await putAsideAsGone(new HeldRun(engine, lease, run));
  return false;
}

function concernsEveryRequest(error: unknown): boolean {
  return error instanceof ServiceError && (error.kind === 'auth' || error.retryAfterMs !== undefined);
}
