import type { Config } from '../config/schema.ts';
import type { Activity, RunEvent, Store, WorkerReport } from '../ports/store.ts';
import { isGone } from '../run/gone.ts';
import type { ReviewEntry } from '../run/parts/history.ts';
import { byUrgency, jobOf } from '../run/priority.ts';
import type { Run } from '../run/run.ts';
import { NO_SPEND, startOfDay, totalOf, type Spend } from '../run/spend.ts';
import type { Ticket } from '../run/ticket.ts';
import { gateResultsOf, type NamedResult } from './gates.ts';
import { stepWords } from './step-words.ts';

/** `usd` is null when no call reported a cost. */
type ReportedSpend = Omit<Spend, 'usd'> & { usd: number | null };

/** One ticket as an operator sees it. */
export interface Row {
  key: string;
  summary: string;
  /** The tracker's name for it. */
  status: string;
  lane: string | null;
  stage: string | null;
  state: Run['position']['state'] | 'new';
  /** What it is doing, or why it waits. */
  note: string;
  /** The command or agent that is running for it. */
  doing: Omit<Activity, 'key'> | null;
  needsPerson: boolean;
  pullRequest: string | null;
  spend: ReportedSpend;
}

/** Since midnight UTC. */
export type Today = Pick<Spend, 'usd' | 'calls' | 'unpricedCalls'> & { ceilingUsd: number };

export interface Overview {
  paused: boolean;
  today: Today;
  /** What needs a person, then the queue in the order of picking, then the rest. */
  tickets: Row[];
  /** Absent on a single machine. */
  workers?: WorkerReport[];
}

export interface Story extends Row {
  branch: string | null;
  laneBranch: string | null;
  plan: string | null;
  round: number;
  counters: Record<string, number>;
  /** On the newest commit that was judged. */
  gates: NamedResult[];
  reviews: ReviewEntry[];
  overrides: Run['decisions']['overrides'];
  spendByRole: Record<string, ReportedSpend>;
  events: (RunEvent & { output?: string })[];
}

function reported(spend: Spend): ReportedSpend {
  return { ...spend, usd: spend.calls > 0 && spend.unpricedCalls === spend.calls ? null : spend.usd };
}

function leftIn(statusName: string): string {
  return `No work is done on it while it is in ${statusName}.`;
}

function noteOn(run: Run): string {
  const { trouble, sideStep, state, stage, wait, seen } = run.position;
  if (isGone(run)) return 'The ticket has been deleted, or can no longer be read.';
  if (trouble) return `Will try again: ${trouble.reason.split('\n', 1).join('')}`;
  if (sideStep !== null) return `Current step: ${stepWords(sideStep).label}.`;
  switch (state) {
    case 'active':
      return `Current step: ${stepWords(stage ?? '').label}.`;
    case 'waiting':
      return wait?.reason ?? 'Waiting.';
    case 'parked':
      return stage === null
        ? 'Never moved to planning, so it is only reviewed on request.'
        : leftIn(seen.statusName);
    case 'finished':
      return 'Finished.';
  }
}

/** What is running, on this machine or in the fleet, and the time. */
export interface Now {
  at: number;
  activities: Activity[];
}

export async function nowIn(store: Store, at: number, own: Activity[]): Promise<Now> {
  const workers = await store.workers?.();
  return { at, activities: workers?.flatMap(({ activities }) => activities) ?? own };
}

function withActivity(run: Run, { what, since }: Activity, at: number): string {
  const seconds = Math.max(Math.floor((at - since) / 1000), 0);
  const doing = `${what}, ${seconds < 60 ? `${seconds} s` : `${Math.floor(seconds / 60)} min`}`;
  const isAside = run.position.state === 'waiting' && run.position.sideStep === null;
  return `${isAside ? `${noteOn(run)} Meanwhile` : 'Now'} ${doing}.`;
}

export function rowOf(run: Run, now?: Now): Row {
  const activity = now?.activities.find(({ key }) => key === run.key);
  const { stage, state, seen, wait, stop } = run.position;
  const needsPerson =
    state === 'waiting' && (stop !== null || (wait?.tickets.length === 0 && !wait.needsNobody));
  return {
    key: run.key,
    summary: run.summary,
    status: seen.statusName,
    lane: run.planning.lane,
    stage,
    state,
    note: now && activity ? withActivity(run, activity, now.at) : noteOn(run),
    doing: activity ? { what: activity.what, since: activity.since } : null,
    needsPerson,
    pullRequest: run.release.pullRequest?.url ?? null,
    spend: reported(run.budget.spend),
  };
}

export function rowOfTicket({ key, summary, status, statusName }: Ticket): Row {
  const note = status === null ? leftIn(statusName) : 'Not picked up yet.';
  return {
    key,
    summary,
    status: statusName,
    lane: null,
    stage: null,
    state: 'new',
    note,
    doing: null,
    needsPerson: false,
    pullRequest: null,
    spend: NO_SPEND,
  };
}

export async function todayIn(store: Store, now: number, ceilingUsd: number): Promise<Today> {
  const { usd, calls, unpricedCalls } = await store.spendSince(startOfDay(now));
  return { usd, ceilingUsd, calls, unpricedCalls };
}

export async function overviewOf(
  store: Store,
  config: Config,
  { runs, unseen, now }: { runs: Run[]; unseen: Row[]; now: Now },
): Promise<Overview> {
  const urgency = byUrgency(config.order);
  const rows = [
    ...runs
      .filter((run) => !isGone(run))
      .toSorted((a, b) => urgency(jobOf(a), jobOf(b)))
      .map((run) => rowOf(run, now)),
    ...unseen,
  ];
  const group = ({ needsPerson, state }: Row): number =>
    needsPerson ? -1 : ['active', 'new', 'waiting', 'parked', 'finished'].indexOf(state);
  return {
    paused: await store.isPaused(),
    today: await todayIn(store, now.at, config.limits.dayUsd),
    tickets: rows.toSorted((a, b) => group(a) - group(b)),
    ...(store.workers && { workers: await store.workers() }),
  };
}

/** Release 0.1.0 logged these gates as passed whether or not they had run. Today a gate's line gives a reason. */
function withoutIdlePass(event: RunEvent): RunEvent {
  const gate = /^(learned|knowledge|proof|coverage|devCritic|critic|panel|fullPanel) passed$/.exec(
    event.summary,
  )?.[1];
  return gate === undefined ? event : { ...event, summary: `${gate} left no result` };
}

export async function storyOf(store: Store, run: Run, now?: Now): Promise<Story> {
  const byRole = await store.spendByRole(run.id);
  const events: Story['events'] = [];
  for (const event of (await store.events(run.id)).map(withoutIdlePass)) {
    const { artefact } = event.data;
    const output =
      event.kind === 'command' && typeof artefact === 'string'
        ? await store.artefact(run.id, artefact)
        : null;
    events.push(output === null ? event : { ...event, output });
  }
  return {
    ...rowOf(run, now),
    spend: reported(totalOf(byRole)),
    branch: run.build.work?.branch ?? null,
    laneBranch: run.build.work?.laneBranch ?? null,
    plan: run.planning.plan?.name ?? null,
    round: run.history.round,
    counters: run.budget.counters,
    gates: gateResultsOf(run),
    reviews: run.history.reviews,
    overrides: run.decisions.overrides,
    spendByRole: Object.fromEntries(Object.entries(byRole).map(([role, spend]) => [role, reported(spend)])),
    events,
  };
}
