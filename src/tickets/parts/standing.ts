import { isGone } from '../../run/gone.ts';
import { addSpend, NO_SPEND, type Spend } from '../../run/spend.ts';
import type { FiledPart } from '../../run/split.ts';
import type { Status } from '../../run/status.ts';
import { toStored } from '../../run/stored.ts';
import { recordedOn, type Known, type Lookup } from './known.ts';

/** Where a part is now. */
export interface Standing extends FiledPart {
  /** `aside` is cancelled, deleted, or moved by a person to where nothing works on it. */
  state: 'open' | 'done' | 'aside';
  statusName: string;
  known: Known | null;
  /** With those of its own parts, if it was split too. */
  spend: Spend;
  pullRequests: string[];
  /** Whether the store had it, so that the tracker was not asked. */
  isStored: boolean;
}

/** `above` has the ids of the tickets that these are parts of, since a record that anyone can edit could list one again. */
export async function standingsOf(
  lookup: Lookup,
  parts: FiledPart[],
  above: string[] = [],
): Promise<Standing[]> {
  const standings: Standing[] = [];
  for (const part of parts) {
    const { status, known, ...found } = await lookUp(lookup, part);
    const own = above.includes(part.id) ? [] : (known?.split?.parts ?? []);
    const below = await standingsOf(lookup, own, [...above, part.id]);
    const isOpen = known ? known.state === 'active' || known.state === 'waiting' : status !== null;
    standings.push({
      ...part,
      ...found,
      known,
      // A finished part that is handed over again is open, though its run has yet to see that.
      state: status === 'done' ? 'done' : isOpen || status === 'readyForPlanning' ? 'open' : 'aside',
      spend: below.map(({ spend }) => spend).reduce(addSpend, known?.spend ?? NO_SPEND),
      pullRequests: [known?.pullRequest?.url ?? [], ...below.map(({ pullRequests }) => pullRequests)].flat(),
    });
  }
  return standings;
}

async function lookUp(
  { store, tracker }: Lookup,
  { id, key }: FiledPart,
): Promise<Pick<Standing, 'key' | 'statusName' | 'known' | 'isStored'> & { status: Status | null }> {
  const run = await store.run(id);
  if (run) {
    const { status, statusName } = run.position.seen;
    const seen =
      isGone(run) && status !== 'done' ? { status: null, statusName: 'Deleted' } : { status, statusName };
    return { ...seen, key: run.key, known: toStored(run), isStored: true };
  }
  const ticket = await tracker.read(id);
  const { status = null, statusName = 'Deleted' } = ticket ?? {};
  return {
    key: ticket?.key ?? key,
    status,
    statusName,
    known: ticket && recordedOn(ticket),
    isStored: false,
  };
}

/** Whether its plan is waiting for approval. */
export function awaitsApproval({ state, stage, said }: Known): boolean {
  return stage === 'awaitApproval' && state !== 'parked' && said === null;
}
