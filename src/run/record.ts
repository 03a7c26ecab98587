import * as z from 'zod';
import { advance, unread } from './cursor.ts';
import { stageOf, wantedStatus, type Flow } from './flow.ts';
import { newRun, Run } from './run.ts';
import { Status } from './status.ts';
import { RunFromStored, StoredRun, toStored } from './stored.ts';
import type { Ticket } from './ticket.ts';

/**
 * The copy of a run that is kept on its ticket. Anyone who can edit the ticket can edit it, so it holds no
 * gate's pass, and its approval only points into the tracker's history.
 */
export const TicketRecord = StoredRun.omit({
  // The ticket has these itself.
  key: true,
  summary: true,
  priority: true,
  createdAt: true,
  // These are found again, or asked for again.
  goneWhile: true,
  wait: true,
  trouble: true,
  outbox: true,
  request: true,
  assumptions: true,
  lastRejection: true,
  passes: true,
  gateResults: true,
  evidence: true,
  coverage: true,
  tested: true,
  notes: true,
  remaining: true,
  confirmed: true,
  previousReview: true,
  signals: true,
}).extend({
  seen: StoredRun.shape.seen.omit({ revision: true }),
  /** The move that we were about to make, so that it is not later taken for a person's. */
  moving: Status.nullable(),
});
export type TicketRecord = z.infer<typeof TicketRecord>;

const RECORD_CHARACTERS = 30_000;
const REQUEST_CHARACTERS = 8000;
const GUIDANCE_CHARACTERS = 2400;
const MOST_GUIDANCE = 12;

function resumeStage(flow: Flow, stage: string | null): string | null {
  return stage === null ? null : (stageOf(flow, stage).recoverAt ?? stage);
}

export function recordOf(flow: Flow, run: Run): TicketRecord {
  const clip = (text: string): string => text.slice(0, 1000);
  const wanted = wantedStatus(flow, run);
  const stored = toStored(run);
  const record = TicketRecord.parse({
    ...stored,
    moving: wanted === stored.seen.status ? null : wanted,
    state: stored.state === 'waiting' ? 'active' : stored.state,
    stage: resumeStage(flow, stored.stage),
    stop: stored.stop && { ...stored.stop, reason: clip(stored.stop.reason) },
    findings: stored.findings.map(({ output: _output, ...finding }) => ({
      ...finding,
      text: clip(finding.text),
    })),
    overrides: stored.overrides.map(({ findings: _waived, ...override }) => ({
      ...override,
      reason: clip(override.reason),
    })),
  });
  if (JSON.stringify(record).length <= RECORD_CHARACTERS) return record;
  const { judged } = record;
  // Counters, spend and position come first. The rest is also in the ticket's comments and attachments.
  return {
    ...record,
    findings: record.findings.slice(0, 3),
    judged: judged?.objection
      ? { ...judged, objection: { ...judged.objection, findings: judged.objection.findings.slice(0, 200) } }
      : judged,
    guidance: record.guidance.slice(-MOST_GUIDANCE).map(({ author, body }, _index, all) => ({
      author,
      body: body.slice(0, GUIDANCE_CHARACTERS / all.length),
    })),
    // The last one is kept for its number.
    requests: record.requests
      .filter(({ isOpen }, index, all) => isOpen || index === all.length - 1)
      .map((request, _index, all) => ({
        ...request,
        text: request.text.slice(0, REQUEST_CHARACTERS / all.length),
        context: '',
        reply: null,
      })),
    trail: record.trail.slice(-5).map(clip),
    reviews: record.reviews.slice(-20),
    factory: flow.shortened?.(run) ?? record.factory,
    overrides: record.overrides.slice(-3),
    landing: record.landing && {
      ...record.landing,
      files: record.landing.files.slice(0, 30),
      cleared: record.landing.cleared.slice(-100),
    },
  };
}

/** Whether the ticket's copy lacks anything that a recovery would miss. Trackers ration writes to one ticket. */
export function isOutdated(stored: unknown, record: TicketRecord): boolean {
  const parsed = TicketRecord.safeParse(stored);
  if (!parsed.success) return true;
  const essence = (value: TicketRecord): string =>
    JSON.stringify({
      ...value,
      sequence: 0,
      judged: value.stop && value.judged,
      // A move that the copy announced needs no second write once it is made.
      ...(record.moving === null && { moving: null, seen: value.seen.comments }),
    });
  return essence(parsed.data) !== essence(record);
}

/** Used as the last seen revision in a run restored from a backup, until its ticket has been read. */
export const FROM_A_BACKUP = 'from a backup';

export function isFromNewerRelease(stored: unknown): boolean {
  return z.object({ version: z.number().gt(1) }).safeParse(stored).success;
}

/** Null when the ticket has no usable record of its own. A cloned ticket may carry its original's. */
export function recover(ticket: Ticket, flowNamed: (name: string) => Flow | undefined): Run | null {
  const parsed = TicketRecord.safeParse(ticket.record);
  if (!parsed.success || parsed.data.id !== ticket.id) return null;
  const { moving, ...record } = parsed.data;
  const flow = flowNamed(record.flow);
  if (!flow || (record.stage !== null && !Object.hasOwn(flow.stages, record.stage))) return null;
  const [move] = unread(ticket.moves, record.seen.moves);
  const afterOurMove = moving !== null &&
    move?.to === moving && {
      status: moving,
      statusName: move.toName,
      moves: advance(record.seen.moves, [move]),
    };
  const run = RunFromStored.parse({
    ...toStored(newRun(ticket, flow)),
    ...record,
    stage: resumeStage(flow, record.stage),
    errand: Object.values(flow.sideSteps).find((step) => step === record.errand) ?? null,
    seen: { ...record.seen, ...afterOurMove, revision: '' },
    overrides: record.overrides.map((override) => ({ ...override, scope: null })),
  });
  return flow.recovered(run);
}
