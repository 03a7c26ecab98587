import { isOutage, messageOf, UsageError } from '../../basics/errors.ts';
import type { Terminal } from '../../cli/terminal.ts';
import type { LoadedConfig } from '../../config/load.ts';
import { checksGate, suiteGate } from '../../gates/commands/command-gates.ts';
import { coverageGate } from '../../gates/commands/coverage-gate.ts';
import { criticGate } from '../../gates/critic/critic-gate.ts';
import { panelGate } from '../../gates/critic/panel-gate.ts';
import { Review } from '../../gates/critic/review-score.ts';
import { judgeInOrder, verdictOf, type Gate } from '../../gates/gate.ts';
import { guardsGate } from '../../gates/guards/guards-gate.ts';
import { knowledgeGate } from '../../gates/guards/knowledge-gate.ts';
import { learnedGate } from '../../gates/guards/learned-gate.ts';
import { proofGate } from '../../gates/proof/proof-gate.ts';
import type { Document, TicketDraft } from '../../ports/tracker.ts';
import { redactAll } from '../../redaction/redact-all.ts';
import type { NamedResult } from '../../reports/gates.ts';
import { Finding } from '../../run/finding.ts';
import { addSpend, NO_SPEND, type Spend } from '../../run/spend.ts';
import { outcomeShown, type OutcomeShown } from '../../run/step-result.ts';
import type { Context } from '../../steps/support/context.ts';
import type { Subject } from '../../steps/support/subject.ts';
import { standaloneContext } from './context.ts';
import { checkoutSubject } from './subject.ts';

const GATES = [
  guardsGate,
  learnedGate,
  knowledgeGate,
  checksGate,
  proofGate,
  coverageGate,
  criticGate,
  panelGate,
  suiteGate,
];

export interface ReviewRequest {
  /** An empty folder. Nothing else is written to. */
  scratch: string;
  repo: string;
  base: string;
  ticket: TicketDraft;
  plan: Document | null;
  lane: string;
  gates?: Gate[];
}

export interface CheckoutReview {
  verdict: Review['verdict'];
  reason: string;
  gates: (NamedResult & { outcome: OutcomeShown })[];
  findings: Finding[];
  /** Seen, but not blocking. */
  notes: Finding[];
  /** The critic's, where the change got that far. */
  review: Review | null;
  report: string | null;
  spend: Spend;
}

type Judgement = Omit<CheckoutReview, 'spend'>;

/** The daemon's own gates, on a copy of a checkout's commits, with no tracker and no lasting state. */
export async function reviewCheckout(
  terminal: Terminal,
  loaded: LoadedConfig,
  request: ReviewRequest,
): Promise<CheckoutReview> {
  const context = await standaloneContext(terminal, loaded, request);
  const { store, run, redact } = context;
  try {
    const judgement = await checkoutSubject(context, loaded.env, request)
      .then((subject) => judge(context, subject, request.gates ?? GATES))
      .catch((error: unknown): Judgement => {
        if (error instanceof UsageError || isOutage(error) || terminal.signal.aborted) throw error;
        const reason = messageOf(error);
        return {
          verdict: 'escalate',
          reason,
          gates: [],
          findings: [],
          notes: [],
          review: null,
          report: null,
        };
      });
    const spend = Object.values(await store.spendByRole(run.id)).reduce(addSpend, NO_SPEND);
    return { ...redacted(judgement, redact), spend };
  } finally {
    await store.close();
  }
}

async function judge(context: Context, subject: Subject, gates: Gate[]): Promise<Judgement> {
  const { run, results } = await judgeInOrder(context, subject, gates, { stopAtFailure: true });
  const last = results.at(-1);
  const [report, json] = results.find(({ gate }) => gate === criticGate.name)?.artefacts ?? [];
  const review = json ? Review.parse(JSON.parse(json.text)) : null;
  const objections = last?.kind === 'rejected' ? last.findings : [];
  return {
    verdict: last?.kind === 'passed' ? 'pass' : last?.kind === 'rejected' ? 'fail' : 'escalate',
    reason: !last || last.kind === 'passed' ? 'No gate failed.' : last.reason,
    gates: results.map((result) => ({
      name: result.gate,
      outcome: outcomeShown(result),
      ...verdictOf(result),
    })),
    findings: objections.length > 0 ? objections : (review?.findings ?? []),
    notes: run.notes,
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
