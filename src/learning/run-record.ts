import * as z from 'zod';
import { isGenerated } from '../basics/file-kinds.ts';
import { diffOf, type TicketDiff } from '../branches/ticket-diff.ts';
import { isKnowledge } from '../knowledge/files.ts';
import { Artefact } from '../knowledge/learned/change.ts';
import type { FileChange } from '../ports/file-change.ts';
import type { History } from '../ports/repository.ts';
import type { Store } from '../ports/store.ts';
import type { Work } from '../run/parts/build.ts';
import type { Run } from '../run/run.ts';
import { fromCommit, fromCorrection, HumanSignal } from './signal.ts';

/** What is kept of a run after its events and commits are gone. */
export const RunRecord = z.strictObject({
  version: z.literal(1),
  /** The ticket's first key. */
  run: z.string(),
  lane: z.string(),
  summary: z.string(),
  /** The pull request that `merged` was read from. */
  mergedIn: z.string().nullable(),
  /** The agents' view of the run. It is for people to read, and nothing is learned from it. */
  agents: z.object({ verdicts: z.array(z.string()), assumptions: z.array(z.string()) }),
  signals: z.array(HumanSignal),
  /** The lines that people merged, on which no guard may fire. Null until then. */
  merged: z.array(Artefact.element.omit({ patch: true })).nullable(),
  /** When each learned change last led to a finding here. */
  fired: z.record(z.string(), z.iso.datetime()),
});
export type RunRecord = z.infer<typeof RunRecord>;

export interface Sources {
  store: Pick<Store, 'events' | 'artefact'>;
  /** Null when no clone holds the run's work any longer. */
  history: History | null;
}

export function nameOfRun({ key, keys }: Run): string {
  return keys[0] ?? key;
}

/** `earlier` is the record as it was last made. What it holds is kept, since its sources may be gone. */
export async function recordOf(
  run: Run,
  work: Work,
  { store, history }: Sources,
  earlier: RunRecord | undefined,
): Promise<RunRecord> {
  const events = await store.events(run.id);
  const endedAt = new Date(events.at(-1)?.at ?? run.release.landing?.at ?? run.createdAt).toISOString();
  const adopted = [...work.adopted, ...(run.release.landing?.cleared ?? [])];
  const diffAt = async (head: string | null | undefined): Promise<TicketDiff | null> =>
    history && head && (await history.mergeBase(head, work.baseTip).catch(() => null))
      ? diffOf(history, { keys: run.keys, head, base: work.baseTip, lane: head, adopted })
      : null;

  const signals: HumanSignal[] = [];
  for (const signal of run.history.signals)
    signals.push(fromCorrection(signal, artefactOf(await diffAt(signal.commit))));

  const merged = run.position.state === 'finished' ? await diffAt(run.release.pullRequest?.head) : null;
  const first = merged?.commits.find(({ byWriter }) => byWriter);
  for (const commit of merged?.commits.filter(({ byWriter }) => !byWriter) ?? []) {
    const [parent] = commit.parents;
    // A commit made on the base in the meantime does not build on the agent's work, so it is not a correction.
    if (!history || !first || !parent || !(await history.contains(commit.id, first.id))) continue;
    const changes = (await history.changes(parent, commit.id)).filter(isWorthKeeping);
    const edit = fromCommit(commit, { changes, artefact: artefactOf(await diffAt(parent)), at: endedAt });
    if (edit) signals.push(edit);
  }

  const fired = { ...earlier?.fired };
  const note = (text: string, at: number): void => {
    for (const id of text.match(/\bLRN-[0-9a-f]{8}\b/g) ?? []) fired[id] = new Date(at).toISOString();
  };
  for (const { name } of run.history.reviews) {
    const at = events.find(({ summary }) => summary.includes(name))?.at ?? Date.parse(endedAt);
    note((await store.artefact(run.id, name)) ?? '', at);
  }
  for (const { summary, at, data } of events) if (data.outcome === 'rejected') note(summary, at);

  const known = earlier?.signals ?? [];
  return {
    version: 1,
    run: nameOfRun(run),
    lane: run.planning.lane ?? '',
    summary: run.summary,
    agents: {
      verdicts: run.history.reviews.map(({ reviewer, verdict }) => `${reviewer}: ${verdict}`),
      assumptions: run.build.assumptions.map((assumption) => `${assumption.question} ${assumption.default}`),
    },
    signals: [...known, ...signals.filter(({ id }) => !known.some((other) => other.id === id))],
    merged: merged
      ? artefactOf(merged).map(({ path, added }) => ({ path, added }))
      : (earlier?.merged ?? null),
    mergedIn: (merged ? run.release.pullRequest?.url : earlier?.mergedIn) ?? null,
    fired,
  };
}

function isWorthKeeping({ kind, path }: FileChange): boolean {
  return kind === 'text' && !isGenerated(path) && !isKnowledge(path);
}

function artefactOf(diff: TicketDiff | null): Artefact {
  return (diff?.changes ?? [])
    .filter(isWorthKeeping)
    .map(({ path, added, patch }) => ({ path, added, patch }));
}
