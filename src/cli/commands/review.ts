import { reviewRequested, type ReviewOptions } from '../../app/commands/review.ts';
import type { CheckoutReview } from '../../app/review/review-checkout.ts';
import { paragraphs } from '../../basics/markdown.ts';
import { findingsInBrief } from '../../gates/critic/review-comment.ts';
import { gateLines } from '../../reports/gates.ts';
import { describeCost } from '../../run/spend.ts';
import { EXIT, printResult, type CommandTerminal, type JsonOption } from '../terminal.ts';

const EXIT_FOR = { pass: EXIT.ok, fail: EXIT.failed, escalate: EXIT.needsPerson };

export async function review(cli: CommandTerminal, options: ReviewOptions & JsonOption): Promise<number> {
  const result = await reviewRequested(cli, options);
  printResult(cli, options, result, `${describe(result)}\n`);
  return EXIT_FOR[result.verdict];
}

function describe({ verdict, reason, gates, findings, notes, report, spend }: CheckoutReview): string {
  return paragraphs(
    `${verdict.toUpperCase()}: ${reason}`,
    gateLines(gates).join('\n'),
    findingsInBrief([...findings.filter(({ source }) => source !== 'critic'), ...notes]),
    report?.trim(),
    `${describeCost(spend)}.`,
  );
}
