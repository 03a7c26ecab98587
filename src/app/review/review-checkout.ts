import { isOutage, messageOf, UsageError } from '../../basics/errors.ts';
import type { LoadedConfig } from '../../config/load.ts';
import type { Change } from '../../gates/change.ts';
import { Review } from '../../gates/critic/review-score.ts';
import { stopsTheWork, type Failure } from '../../gates/gate.ts';
import { judgeInOrder, type NamedVerdict } from '../../gates/judge.ts';
import { notesOn } from '../../gates/proof/shown.ts';
import { gatesIn, type GateRow } from '../../gates/table.ts';
import { toolsFor, type Tools } from '../../gates/tools.ts';
import type { TicketDraft } from '../../ports/tracker.ts';
import { redactAll } from '../../redaction/redact-all.ts';
import { createRedactor } from '../../redaction/redactor.ts';
import type { NamedResult } from '../../reports/gates.ts';
import { Finding } from '../../run/finding.ts';
import { totalOf, type Spend } from '../../run/spend.ts';
import type { OutcomeShown } from '../../run/step-result.ts';
import { NOT_TESTED, type Tested } from '../../run/tested.ts';
import type { Document } from '../../run/ticket.ts';
import { hostFor } from '../host.ts';
import { createLog } from '../logger.ts';
import type { Runtime } from '../runtime.ts';
import { localServicesFor } from '../services.ts';
import { changeInCheckout } from './change.ts';
import { memoryJournal } from './memory-journal.ts';

export interface ReviewRequest {
  /** An empty folder. Nothing else is written to. */
  scratch: string;
  repo: string;
  base: string;
  ticket: TicketDraft;
  plan: Document | null;
  lane: string;
  gates?: GateRow[];
}

export interface CheckoutReview {
  verdict: Review['verdict'];
  reason: string;
  gates: (NamedResult & { outcome: OutcomeShown })[];
  findings: Finding[];
  /** Seen, but not blocking. */
  notes: Finding[];
  tests: Tested;
  /** The critic's, where the change got that far. */
  review: Review | null;
  report: string | null;
  spend: Spend;
}

type Judgement = Omit<CheckoutReview, 'spend'>;

/** A review that is cut short is simply run again, so its agent calls leave no receipts. */
const NO_RECEIPT = { find: async (): Promise<null> => null, keep: async (): Promise<void> => undefined };

/** The daemon's own gates, on a copy of a checkout's commits, with no tracker and no lasting state. */
export async function reviewCheckout(
  runtime: Runtime,
  given: LoadedConfig,
  request: ReviewRequest,
): Promise<CheckoutReview> {
  const { installation, signal } = runtime;
  const loaded = { ...given, config: { ...given.config, stateDir: request.scratch } };
  const redact = createRedactor(loaded.secrets);
  const log = createLog(runtime, redact);
  const services = await localServicesFor(
    loaded,
    { installation, signal, log },
    await hostFor(loaded, installation, log),
  );
  const key = request.ticket.key ?? 'REVIEW-1';
  const ticket = {
    key,
    keys: [key],
    summary: redact(request.ticket.summary),
    description: redact(request.ticket.description),
  };
  const journal = memoryJournal();
  const assignment = { laneName: request.lane, ticket, slot: 0, journal, budgetFrom: 0, signal };
  const tools = toolsFor(services, { ...assignment, receiptFor: () => NO_RECEIPT });
  const judgement = await changeInCheckout(request, ticket, tools, { env: loaded.env, signal })
    .then((change) => judge(request.gates ?? gatesIn('review'), change, tools))
    .catch((error: unknown): Judgement => {
      if (error instanceof UsageError || isOutage(error) || signal.aborted) throw error;
      const nothing = { gates: [], findings: [], notes: [], tests: NOT_TESTED, review: null, report: null };
      return { verdict: 'escalate', reason: messageOf(error), ...nothing };
    });
  return { ...redacted(judgement, redact), spend: totalOf(await journal.spendByRole()) };
}

async function judge(gates: GateRow[], change: Change, tools: Tools): Promise<Judgement> {
  const { verdicts, found } = await judgeInOrder(gates, change, tools, stopsTheWork);
  const failure = verdicts.find((verdict): verdict is NamedVerdict & Failure => stopsTheWork(verdict));
  const [report, json] = verdicts.find(({ name }) => name === 'critic')?.artefacts ?? [];
  const review = json ? Review.parse(JSON.parse(json.text)) : null;
  const needsPerson = failure?.next === 'person';
  const objections = needsPerson ? [] : (failure?.findings ?? []);
  return {
    verdict: !failure ? 'pass' : needsPerson ? 'escalate' : 'fail',
    reason: failure?.reason ?? 'No gate failed.',
    gates: verdicts.map(({ name, result, reason }) => {
      const outcome = name !== failure?.name ? result : needsPerson ? 'blocked' : 'rejected';
      return { name, outcome, result, reason };
    }),
    findings: objections.length > 0 ? objections : (review?.findings ?? []),
    notes: [...found.notes, ...notesOn(found.tested)],
    tests: found.tested,
    review,
    report: report?.text ?? null,
  };
}

function redacted(judgement: Judgement, redact: (text: string) => string): Judgement {
  const { reason, gates, findings, notes, review, report } = judgement;
  return {
    ...judgement,
    reason: redact(reason),
    gates: gates.map((gate) => ({ ...gate, reason: redact(gate.reason) })),
    findings: Finding.array().parse(redactAll(findings, redact)),
    notes: Finding.array().parse(redactAll(notes, redact)),
    review: review && Review.parse(redactAll(review, redact)),
    report: report && redact(report),
  };
}
