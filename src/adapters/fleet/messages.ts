import * as z from 'zod';
import { messageOf, NotNow, ServiceError } from '../../basics/errors.ts';
import { byUrgency, Job } from '../../run/priority.ts';
import { Status } from '../../run/status.ts';

/** Notification channels: the id of a ticket that has changed, and a request to poll now. */
export const CHANGED = 'lanekeeper_changed';
export const WAKE = 'lanekeeper_wake';
/** These two only spare the wait for the next poll of the queue, so one that is lost does no harm. */
export const QUEUED = 'lanekeeper_queued';
export const SETTLED = 'lanekeeper_settled';

/**
 * "Reconcile this ticket", from the leader to any worker. The token separates its outcome from that of an earlier
 * leader's order.
 */
export const Order = z.object({ token: z.string(), job: Job });
export type Order = z.infer<typeof Order>;

const Ending = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('done') }),
  z.object({ kind: z.literal('elsewhere'), lane: z.string() }),
  z.object({
    kind: z.literal('postponed'),
    reason: z.string(),
    /** Set when a service that `run --once` cannot do without is down. */
    service: z.enum(['tracker', 'store']).optional(),
    retryAfterMs: z.number().optional(),
  }),
]);
export type Ending = z.infer<typeof Ending>;

/** An order that comes back with no `ending` is one that pg-boss took from an unresponsive worker. */
export const Outcome = Order.extend({
  ending: Ending.default({ kind: 'postponed', reason: 'Its worker stopped answering.' }),
});
export type Outcome = z.infer<typeof Outcome>;

/** The run has turned out to be in a lane that this worker does not serve. */
export class OtherLane extends NotNow {
  readonly lane: string;

  constructor(lane: string) {
    super(`It is passed to a worker that serves the ${lane} lane.`);
    this.lane = lane;
  }
}

export function endingAfter(error: unknown, redact: (text: string) => string): Ending {
  if (error instanceof OtherLane) return { kind: 'elsewhere', lane: error.lane };
  // jsonb takes neither NUL nor half of a surrogate pair.
  const reason = redact(messageOf(error)).replace(/[\0\p{Cs}]/gu, '');
  if (!(error instanceof ServiceError)) return { kind: 'postponed', reason };
  const { service, kind, retryAfterMs } = error;
  const isVital = kind !== 'permanent' && (service === 'tracker' || service === 'store');
  return { kind: 'postponed', reason, retryAfterMs, ...(isVital && { service }) };
}

export function errorOf({ reason, service, retryAfterMs }: Extract<Ending, { kind: 'postponed' }>): Error {
  return new ServiceError(service ?? 'agent', 'transient', reason, { retryAfterMs });
}

const AGE_STEP_MS = 10 * 60_000;

/**
 * `byUrgency` as pg-boss's 32-bit priority, in which the highest goes first: 3 bits of stage, 5 of the tracker's
 * priority and 23 of age. pg-boss breaks a tie by the order of sending.
 */
export function priorityOf(job: Job, order: Status[]): number {
  const urgency = byUrgency(order);
  const stagesAhead = Status.options.filter((status) => urgency({ ...job, status }, job) < 0).length;
  const field = (value: number, bits: number): number =>
    Math.min(Math.max(Math.floor(value), 0), 2 ** bits - 1);
  return -(
    field(stagesAhead, 3) * 2 ** 28 +
    field(job.priority, 5) * 2 ** 23 +
    field(job.createdAt / AGE_STEP_MS, 23)
  );
}
