import { z } from 'zod';
import { FactoryNotes, NO_FACTORY_NOTES } from '../flows/factory/state.ts';
import { advance, Cursor, cursorAt } from './cursor.ts';
import { Finding } from './finding.ts';
import { GateResult } from './gate-result.ts';
import { Assumption } from './plan.ts';
import { NO_SPEND, Spend } from './spend.ts';
import { Status } from './status.ts';
import type { Ticket } from './ticket.ts';

/** An outside write that is decided and stored, but perhaps not yet made. Each is safe to repeat but alerts and notices. */
export const Delivery = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('attachment'), name: z.string() }),
  z.object({ kind: z.literal('comment'), marker: z.string(), body: z.string() }),
  z.object({ kind: z.literal('alert'), subject: z.string(), body: z.string() }),
  z.object({ kind: z.literal('notice'), subject: z.string(), body: z.string() }),
]);
export type Delivery = z.infer<typeof Delivery>;

// These reach git's command line, and a run may have been read from a ticket that anyone can edit.
const CommitId = z.string().regex(/^[0-9a-f]+$/);
const BranchName = z.string().regex(/^[^-\s*:][^\s*:]*$/);

const Work = z.object({
  branch: BranchName.startsWith('lanekeeper/'),
  laneBranch: BranchName,
  head: CommitId,
  /** The base branch as it was when the work was last brought up to date. */
  baseTip: CommitId,
  /** The newest commit of the base that the work holds. Unlike `baseTip`, it can be fetched again with the work. */
  forkedAt: CommitId.optional(),
  /** Where the ticket's branch began. A test proves something only if it fails here. */
  cutFrom: CommitId,
  /** The newest commit of the lane branch that the work contains, to notice when that branch is retired. */
  laneTip: CommitId.nullable(),
  /** The ticket's branch on the remote as we last saw or pushed it, to notice when a person rewrites it. */
  pushed: CommitId.nullish(),
  /** A commit that must be merged in, whose conflicts the writer is to resolve. */
  merging: CommitId.nullable(),
  /** Files in which the writer has resolved conflicts, and which are therefore in scope. */
  resolved: z.array(z.string()),
  /** People's commits on the open pull request that this ticket's review answers for. */
  adopted: z.array(z.string()),
  /** The branch held something that must not be pushed, so people were given a patch instead. */
  withheld: z.boolean(),
});
export type Work = z.infer<typeof Work>;

const Landing = z.object({
  commit: CommitId,
  at: z.number(),
  files: z.array(z.string()),
  /** The gates that had to let it through. */
  gates: z.array(z.string()),
  results: z.record(z.string(), GateResult).optional(),
  /** The newest commit of the base that the lane branch was seen to hold. */
  forkedAt: CommitId.optional(),
  /** Every commit that a verdict or an override stands for, over all of this ticket's landings. */
  cleared: z.array(z.string()),
});

const ReviewEntry = z.object({
  name: z.string(),
  round: z.number(),
  reviewer: z.string(),
  verdict: z.enum(['pass', 'fail', 'escalate']),
  total: z.number().nullable(),
  commit: z.string(),
});
export type ReviewEntry = z.infer<typeof ReviewEntry>;

/** One run of one of the lane's commands, as the pull request shows it. */
export const Evidence = z.object({
  gate: z.string(),
  line: z.string(),
  tree: z.string(),
  result: z.enum(['passed', 'flaky', 'failed']),
  output: z.string(),
});
export type Evidence = z.infer<typeof Evidence>;

/** What a gate stopped a commit for, and a person may waive. */
const Objection = z.object({
  gate: z.string(),
  /** As `findingId` names them. */
  findings: z.array(z.string()),
});
export type Objection = z.infer<typeof Objection>;

/** Those of release 0.1.0 name no objection. */
const Override = Objection.partial().extend({
  author: z.string(),
  reason: z.string(),
  commit: z.string(),
  /** The fingerprint that it stands for. Null once it stands for nothing, and is kept only to be shown. */
  scope: z.string().nullable(),
});
export type Override = z.infer<typeof Override>;

/** A move or comment on the ticket. */
const Act = z.object({ id: z.string(), via: z.enum(['move', 'comment']) });
export type Act = z.infer<typeof Act>;

/** A person's correction of the work. Only steering and the pull request make these, never an agent's answer. */
const Signal = z.object({
  kind: z.enum(['rejection', 'override', 'assumption']),
  author: z.string(),
  text: z.string(),
  commit: z.string().nullable(),
  at: z.number(),
});
export type Signal = z.infer<typeof Signal>;

const State = z.enum(['active', 'waiting', 'parked', 'finished']);

/** All that must survive a restart. */
export const Run = z.object({
  version: z.literal(1),
  /** The ticket's id. */
  id: z.string(),
  key: z.string(),
  /** Every key that the ticket has had; its commits may carry any of them. */
  keys: z.array(z.string()),
  summary: z.string(),
  priority: z.number(),
  createdAt: z.number(),

  flow: z.string(),
  lane: z.string().nullable(),
  /** Null for a ticket that is not ours, which we only grade on request. */
  stage: z.string().nullable(),
  state: State,
  /** Its state when the ticket was found to be deleted or hidden. Null while the ticket is there. */
  goneWhile: State.nullable().default(null),
  /** A step to run once, outside the flow, leaving the stage as it is. */
  errand: z.string().nullable(),
  wait: z
    .object({
      reason: z.string(),
      /** What the step's `watch` last answered; null when only a change to the ticket can end the wait. */
      seen: z.string().nullable(),
      /** Ids of other tickets whose progress may end the wait. */
      tickets: z.array(z.string()),
    })
    .nullable(),
  /** Counts finished steps and people's commands. Receipts of agent calls belong to one value of it. */
  sequence: z.number(),
  trouble: z.object({ reason: z.string(), faults: z.number(), notBefore: z.number() }).nullable(),
  stop: z.object({ reason: z.string(), askedFor: z.boolean() }).nullable(),
  outbox: z.array(Delivery),

  /** The ticket as we last took it in. */
  seen: z.object({
    status: Status.nullable(),
    statusName: z.string(),
    revision: z.string(),
    comments: Cursor,
    moves: Cursor,
  }),

  /** How often each bounded edge of the flow was taken since a person last granted attempts. */
  counters: z.record(z.string(), z.number()),
  spend: Spend,
  /** Dollars already spent when a person last granted another `ticketUsd`. */
  budgetFrom: z.number(),

  plan: z
    .object({
      version: z.number(),
      name: z.string(),
      digest: z.string(),
      basis: z.string(),
      /** In force without a person's approval, in a flow that asks for that only once the work is built. */
      authored: z.boolean().optional(),
    })
    .nullable(),
  /** The comments that the planner has seen. Later ones refine the plan, or go to the writer. */
  planned: Cursor,
  /** Points at the move or comment that approved. It is checked against the tracker at every use. */
  approval: Act.nullable(),
  /** What a person has been asked to approve other than a plan, in the comment with that marker. */
  request: z
    .object({
      kind: z.enum(['release', 'paths', 'assumptions']),
      marker: z.string(),
      /** The commit, the paths, or the assumptions' questions. */
      items: z.array(z.string()),
      answer: Act.nullable(),
    })
    .nullable(),
  factory: FactoryNotes,
  signals: z.array(Signal),

  round: z.number(),
  needsWriter: z.boolean(),
  guidance: z.array(z.object({ author: z.string(), body: z.string() })),
  /** What the writer must repair next. */
  findings: z.array(Finding),
  /** What earlier gates saw without blocking, for the critic and the pull request. */
  notes: z.array(Finding),
  lastRejection: z.object({ tree: z.string().nullable(), findings: z.string().nullable() }).nullable(),
  assumptions: z.array(Assumption),
  /** A line for each thing that happened, for the person who has to take over. */
  trail: z.array(z.string()),

  work: Work.nullable(),
  /** The commit that the gates last judged, and the fingerprint of the ticket's work there. */
  judged: z.object({ commit: z.string(), scope: z.string(), objection: Objection.nullish() }).nullable(),
  /** For each gate, the fingerprint that it last let through: passed, waived, or with nothing to run. */
  passes: z.record(z.string(), z.string()),
  /** What each gate made of the judged work. */
  gateResults: z.record(z.string(), GateResult).default({}),
  evidence: z.array(Evidence),
  coverage: z.object({ covered: z.number(), total: z.number() }).nullable(),
  reviews: z.array(ReviewEntry),
  /** The review that the critic is shown, without its scores, when it grades the repair. */
  previousReview: z.string().nullable(),
  overrides: z.array(Override),

  landing: Landing.nullable(),
  pullRequest: z
    .object({
      number: z.number(),
      url: z.string(),
      head: z.string(),
      headSeenAt: z.number(),
      /** The run has already set out to finish once. */
      mergeSeen: z.boolean().optional(),
      /** Ids of requests for changes: being worked on, and answered. */
      reworking: z.array(z.string()),
      reworked: z.array(z.string()),
    })
    .nullable(),
  /** The closed pull request that a person has been told about. */
  closureReported: z.number().nullable(),
});
export type Run = z.infer<typeof Run>;

/** What a run holds of one piece of work. A ticket that starts over after a merge drops all of it. */
export const NO_WORK = {
  work: null,
  judged: null,
  passes: {},
  gateResults: {},
  evidence: [],
  coverage: null,
  notes: [],
  assumptions: [],
  landing: null,
  pullRequest: null,
} satisfies Partial<Run>;

/** A run for a ticket that is not yet ours, with its history so far taken as read. */
export function newRun(ticket: Ticket, flow: string): Run {
  return {
    version: 1,
    id: ticket.id,
    key: ticket.key,
    keys: [ticket.key],
    summary: ticket.summary,
    priority: ticket.priority,
    createdAt: ticket.createdAt,
    flow,
    lane: null,
    stage: null,
    state: 'parked',
    goneWhile: null,
    errand: null,
    wait: null,
    sequence: 0,
    trouble: null,
    stop: null,
    outbox: [],
    seen: {
      status: ticket.status,
      statusName: ticket.statusName,
      revision: '',
      comments: cursorAt(0),
      moves: advance(cursorAt(0), ticket.moves),
    },
    counters: {},
    spend: NO_SPEND,
    budgetFrom: 0,
    plan: null,
    planned: cursorAt(0),
    approval: null,
    request: null,
    factory: NO_FACTORY_NOTES,
    signals: [],
    round: 0,
    needsWriter: false,
    guidance: [],
    findings: [],
    lastRejection: null,
    trail: [],
    reviews: [],
    previousReview: null,
    overrides: [],
    closureReported: null,
    ...NO_WORK,
  };
}

export function hasPlanInForce({ approval, plan }: Run): boolean {
  return approval !== null || plan?.authored === true;
}

/** For work that is about to be judged afresh: no pass stands, and there is nothing to override. */
export function unjudged({ judged }: Run): Pick<Run, 'judged' | 'passes' | 'gateResults'> {
  return { judged: judged && { ...judged, objection: null }, passes: {}, gateResults: {} };
}

const TRAIL_LINES = 60;

export function withTrail(run: Run, line: string): Run {
  return { ...run, trail: [...run.trail, line].slice(-TRAIL_LINES) };
}

export function withComment(run: Run, marker: string, body: string): Run {
  return { ...run, outbox: [...run.outbox, { kind: 'comment', marker, body }] };
}
