import { sum } from '../basics/lists.ts';
import { isNewWork, type Outlook } from '../engine/agenda.ts';
import type { Engine } from '../engine/setup.ts';
import { needOf, type Activity, type WorkerReport } from '../ports/store.ts';
import { nowIn, rowOf, todayIn, type Now, type Overview } from '../reports/overview.ts';
import { isGone } from '../run/gone.ts';
import { byUrgency, jobOf } from '../run/priority.ts';
import type { Run } from '../run/run.ts';
import { lasting } from './page/parts.ts';

export interface Entry {
  key: string;
  summary: string;
  /** Null for a ticket that a poll has noticed and no slot has read yet. */
  run: Run | null;
  status: string;
  lane: string | null;
  /** What it is doing, or why it waits. */
  note: string;
}

/** Where every unfinished ticket stands. */
export interface Dashboard extends Pick<Overview, 'paused' | 'today'> {
  slots: number;
  /** Those that install and test a base while a plan waits count too. */
  slotsInUse: number;
  /** Null on a single machine. */
  workers: WorkerReport[] | null;
  needsPerson: Entry[];
  working: Entry[];
  /** In the order of picking. */
  queued: Entry[];
  /** Waiting for checks or for another ticket, or left alone. */
  resting: Entry[];
}

export async function dashboardOf(
  { store, clock, setup }: Engine,
  outlook: Outlook,
  activities: Activity[],
): Promise<Dashboard> {
  const { order, dayUsd, concurrency, laneConcurrency, rules } = setup();
  const now = clock.now();
  const moment = await nowIn(store, now, activities);
  const urgency = byUrgency(order);
  const runs = (await store.runs(Number.MAX_SAFE_INTEGER))
    .filter((run) => !isGone(run))
    .toSorted((a, b) => urgency(jobOf(a), jobOf(b)));
  const paused = await store.isPaused();
  const today = await todayIn(store, now, dayUsd);

  const byId = new Map(runs.map((run) => [run.id, run]));
  const workers = (await store.workers?.()) ?? null;
  const slots = workers ? sum(workers.map((worker) => worker.slots)) : concurrency;
  const inSlots = new Set([
    ...outlook.working,
    ...(workers ?? []).flatMap(({ tickets }) => tickets.map(({ id }) => id)),
  ]);
  const holdingSlots = runs.filter(({ id }) => inSlots.has(id));
  const busy = runs.filter((run) => needOf(run) === 'work');
  const working = busy.filter((run) => inSlots.has(run.id) && !rowOf(run).needsPerson);
  const jobs = new Map<string, Outlook['noticed'][number]>([
    ...busy.map((run) => [run.id, { ...jobOf(run), notBefore: 0 }] as const),
    ...outlook.noticed.map((job) => [job.id, job] as const),
  ]);

  const whyWaiting = (job: Outlook['noticed'][number], run: Run | null): string => {
    const waitMs = Math.max(job.notBefore, run?.position.trouble?.notBefore ?? 0) - now;
    const inLane = holdingSlots.filter(({ planning }) => planning.lane === job.lane).length;
    if (paused) return 'Lanekeeper is paused.';
    if (today.usd >= dayUsd && isNewWork(job))
      return "The day's ceiling is reached. It goes on after midnight UTC.";
    if (waitMs > 0)
      return `Tried again in ${lasting(waitMs)}. ${run?.position.trouble?.reason.split('\n', 1).join('') ?? 'It could not be read.'}`;
    if (inSlots.size >= slots) return 'Every slot is taken.';
    if (job.lane !== null && inLane >= laneConcurrency(job.lane)) return `The ${job.lane} lane is full.`;
    return 'About to start.';
  };
  const noticed = new Map(outlook.noticed.map((job) => [job.id, job]));
  // A person has moved the ticket or commented, and no slot has read that yet. One in trouble is noticed at each retry.
  const isAnswered = ({ id, position: { seen, trouble } }: Run): boolean =>
    noticed.has(id) && (trouble === null || noticed.get(id)?.status !== seen.status);
  const needsPerson = runs.filter((run) => rowOf(run).needsPerson && !isAnswered(run));
  const listed = new Set([...needsPerson, ...working].map(({ id }) => id));
  const queued = [...jobs.values()].filter(({ id }) => !inSlots.has(id) && !listed.has(id)).toSorted(urgency);
  for (const { id } of queued) listed.add(id);

  return {
    paused,
    today,
    slots,
    slotsInUse: inSlots.size,
    workers,
    needsPerson: needsPerson.map((run) => entryOf(run, moment)),
    working: working.map((run) => entryOf(run, moment)),
    queued: queued.map((job) => {
      const run = byId.get(job.id) ?? null;
      const status =
        job.status === null ? (run?.position.seen.statusName ?? '') : rules.statusName(job.status);
      return {
        key: job.key,
        summary: job.summary ?? run?.summary ?? '',
        run,
        status,
        lane: job.lane,
        note: whyWaiting(job, run),
      };
    }),
    resting: runs.filter(({ id }) => !listed.has(id)).map((run) => entryOf(run, moment)),
  };
}

export function entryOf(run: Run, now?: Now): Entry {
  const { key, summary, status, lane, note } = rowOf(run, now);
  return { key, summary, run, status, lane, note };
}
