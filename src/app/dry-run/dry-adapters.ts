import type { Store } from '../../ports/store.ts';
import type { Tracker } from '../../ports/tracker.ts';
import type { Run } from '../../run/run.ts';
import type { Comment, Ticket } from '../../run/ticket.ts';

const nothing = async (): Promise<void> => undefined;
const refuse = (): Promise<never> => Promise.reject(new Error('A dry run files no ticket.'));

/** The store, with what is committed to a run kept in memory and every other write dropped. */
export function dryStore(store: Store): Store {
  const runs = new Map<string, Run>();
  const artefacts = new Map<string, string>();

  return {
    submissions: { claim: refuse, renew: refuse, record: refuse, forget: refuse, unfiled: refuse },
    claim: async (runId) => ({ runId, epoch: 0 }),
    async commit({ runId }, write) {
      if (write.run) runs.set(runId, write.run);
      for (const { name, text } of write.artefacts ?? []) artefacts.set(`${runId} ${name}`, text);
    },
    run: async (id) => runs.get(id) ?? store.run(id),
    artefact: async (runId, name) => artefacts.get(`${runId} ${name}`) ?? store.artefact(runId, name),
    runByKey: (key) => store.runByKey(key),
    runs: (finishedSince) => store.runs(finishedSince),
    runsOn: (laneBranch) => store.runsOn(laneBranch),
    splitRuns: () => store.splitRuns(),
    summaries: (ids) => store.summaries(ids),
    unsettled: (need) => store.unsettled(need),
    unfinishedIds: () => store.unfinishedIds(),
    absences: () => store.absences(),
    events: (runId) => store.events(runId),
    pass: (runId, id) => store.pass(runId, id),
    spendByRole: (runId) => store.spendByRole(runId),
    spendSince: (at) => store.spendSince(at),
    isPaused: () => store.isPaused(),
    withLock: (_name, _signal, work) => work(),
    setAbsences: nothing,
    setPaused: nothing,
    prune: nothing,
    close: nothing,
  };
}

/** What a dry run would have done to a ticket that a person would see. */
export interface Unmade {
  comments: Comment[];
  move: Pick<Ticket, 'status' | 'statusName'> | null;
}

export interface DryTracker extends Tracker {
  /** The keys of the tickets that searches have shown, by id. */
  found: ReadonlyMap<string, string>;
  unmade(id: string): Unmade;
}

/** The tracker, with our writes kept in memory and shown on the tickets that are read after them. */
export function dryTracker(tracker: Tracker): DryTracker {
  const found = new Map<string, string>();
  const writes = new Map<string, Unmade>();
  const unmade = (id: string): Unmade => writes.get(id) ?? { comments: [], move: null };
  return {
    ...tracker,
    found,
    unmade,
    async *search(changedWithinMs, also) {
      for await (const result of tracker.search(changedWithinMs, also)) {
        found.set(result.id, result.key);
        yield result;
      }
    },
    async read(idOrKey) {
      const ticket = await tracker.read(idOrKey);
      if (!ticket) return null;
      const { comments, move } = unmade(ticket.id);
      return { ...ticket, ...move, comments: [...ticket.comments, ...comments] };
    },
    async ensureStatus({ id }, status) {
      writes.set(id, { ...unmade(id), move: { status, statusName: tracker.statusName(status) } });
      return 'there';
    },
    async ensureComment({ id }, { marker, body }) {
      const author = { id: '', name: 'Lanekeeper', kind: 'app' } as const;
      const comments = [...unmade(id).comments, { id: marker, author, body, at: 0, marker }];
      writes.set(id, { ...unmade(id), comments });
    },
    ensureParts: refuse,
    ensureAttachment: nothing,
    saveRecord: nothing,
  };
}
