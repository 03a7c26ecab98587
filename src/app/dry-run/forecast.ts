import { messageOf, NotNow } from '../../basics/errors.ts';
import type { Candidate } from '../../engine/agenda.ts';
import { Daemon } from '../../engine/daemon.ts';
import { QueryMatches } from '../../engine/query-matches.ts';
import { reconcile } from '../../engine/reconcile.ts';
import type { Engine } from '../../engine/setup.ts';
import { Slots } from '../../engine/slots.ts';
import { rowOf } from '../../reports/overview.ts';
import { byUrgency, type Job } from '../../run/priority.ts';
import type { Run } from '../../run/run.ts';
import type { DryTracker } from './dry-adapters.ts';

/** Ends a dry run's work on a ticket, where the real one would begin work that has an effect. */
export class WouldWork extends NotNow {}

interface Explained {
  key: string;
  reason: string;
}

type Prospect = Explained & { isPicked: boolean };

/**
 * What a pass would pick, in order, and why each other ticket would be left. It has no rules of its own: it runs
 * the daemon's, on an engine whose adapters write nothing and whose steps throw `WouldWork`.
 */
export async function forecast(
  engine: Engine,
  tracker: Pick<DryTracker, 'found' | 'unmade'>,
): Promise<{ picked: Explained[]; left: Explained[] }> {
  const candidates = await new Daemon(engine, new Slots(engine.setup), { once: true }).candidates();
  const urgency = byUrgency(engine.setup().order);
  const prospects = new Map<string, Prospect>();
  for (const candidate of candidates.toSorted((a, b) => urgency(a.job, b.job))) {
    prospects.set(candidate.job.id, await prospectOf(engine, tracker, candidate));
  }
  const picked = [...prospects.values()].filter(({ isPicked }) => isPicked);

  const left: Explained[] = [];
  const keys = new Map([...tracker.found, ...candidates.map(({ job }) => [job.id, job.key] as const)]);
  for (const [id, key] of keys) {
    const prospect = prospects.get(id);
    if (!prospect?.isPicked) left.push(prospect ?? { key, reason: await whyLeft(engine, id) });
  }
  return { picked, left };
}

async function prospectOf(
  engine: Engine,
  tracker: Pick<DryTracker, 'unmade'>,
  { job, heldBackBy }: Candidate,
): Promise<Prospect> {
  const left = (reason: string): Prospect => ({ key: job.key, reason, isPicked: false });
  if (heldBackBy === 'pause') return left('Lanekeeper is paused');
  if (heldBackBy === 'ceiling') return left("the day's ceiling is reached");
  if (heldBackBy === 'back-off') return left(await whyLeft(engine, job.id));

  const before = await engine.store.run(job.id);
  try {
    await reconcile(engine, new QueryMatches(), job.id, { number: 0, onChange: null });
  } catch (error) {
    engine.signal.throwIfAborted();
    const run = await engine.store.run(job.id);
    if (!(error instanceof WouldWork) || !run)
      return left(firstLine(engine.setup().redact(messageOf(error))));
    return {
      key: job.key,
      reason: `${statusOf(engine, job, run)}: ${whyPicked(before, run)}`,
      isPicked: true,
    };
  }
  const { comments, move } = tracker.unmade(job.id);
  const changes = [
    ...(comments.length > 0 ? ['get a comment'] : []),
    ...(move ? [`move to ${move.statusName}`] : []),
  ];
  const aside = changes.length > 0 ? ` It would only ${changes.join(' and ')}.` : '';
  return left((await whyLeft(engine, job.id, job)) + aside);
}

function whyPicked(before: Run | null, run: Run): string {
  const lane = run.planning.lane === null ? '' : `, in the ${run.planning.lane} lane`;
  const next = `the next step is "${run.position.sideStep ?? run.position.stage ?? ''}"${lane}`;
  if (run.position.sideStep === null && run.position.wait)
    return `${next}. Something has changed since it began to wait: ${firstLine(run.position.wait.reason)}`;
  const happened = run.history.trail.at(-1);
  return happened === undefined || happened === before?.history.trail.at(-1)
    ? next
    : `${next}. ${firstLine(happened)}`;
}

async function whyLeft(engine: Engine, id: string, job?: Job): Promise<string> {
  const run = await engine.store.run(id);
  if (!run) {
    const ready = engine.setup().rules.statusName('readyForPlanning');
    return `not ours: it is not in ${ready}, and nobody has asked for a review`;
  }
  const note = run.position.trouble
    ? `backing off after an error (${firstLine(run.position.trouble.reason)})`
    : rowOf(run).note;
  return `${statusOf(engine, job, run)}: ${note}`;
}

/** Where the ticket is now. The run may have been moved on, in memory. */
function statusOf({ setup }: Engine, job: Job | undefined, { position: { seen } }: Run): string {
  return job?.status && job.status !== seen.status ? setup().rules.statusName(job.status) : seen.statusName;
}

function firstLine(text: string): string {
  return text.split('\n', 1).join('');
}
