import { inert } from '../../basics/inert.ts';
import { bullets, codeBlock, excerpt, paragraphs } from '../../basics/markdown.ts';
import { describeTest } from '../../gates/proof/shown.ts';
import type { Evidence } from '../../run/parts/review.ts';
import type { Plan } from '../../run/plan.ts';
import { amendments, correctionsOf } from '../../run/planning/corrections.ts';
import type { Run } from '../../run/run.ts';
import type { Ticket } from '../../run/ticket.ts';
import { inALine, listed, planName, workAccount } from '../account.ts';
import { correctionsSection } from '../corrections.ts';
import { gateLines, gateResultsOf, inOrder } from '../gates.ts';
import { planProse } from '../plan.ts';

export function ticketLink({ key, url }: Pick<Ticket, 'key' | 'url'>): string {
  return url?.startsWith('http') ? `[${key}](${url})` : key;
}

/** What the pull request says of one ticket. All that a decision needs stands before the first fold. */
export function ticketAccount(
  ticket: Ticket,
  run: Run,
  plan: Plan,
  { rendersHtml, flowsOwn }: { rendersHtml: boolean; flowsOwn: string },
): string {
  const { landing } = run.release;
  const results = landing?.results ? inOrder(landing.results) : gateResultsOf(run);
  const { tested } = run.review;
  const at = landing?.commit.slice(0, 8) ?? 'the last review';
  const amended = paragraphs(amendments(correctionsOf(run)), planProse(plan));

  return paragraphs(
    `## ${ticketLink(ticket)}: ${inALine(ticket.summary)}`,
    correctionsSection(run),
    workAccount(ticket, run, plan, { results, at, flowsOwn }),
    // Where nothing can be folded, the plan and the commands' output would bury the rest.
    rendersHtml
      ? paragraphs(
          folded(`Gates, as of ${at}`, bullets(gateLines(results).map(inALine))),
          folded(planName(run, plan), inert(excerpt(amended, 8000))),
          tested.proving.length > 0 &&
            folded('New and edited tests', inert(bullets(tested.proving.map(describeTest)))),
          ...run.review.evidence.map(evidenceOf),
        )
      : listed('**New and edited tests**', tested.proving.map(describeTest)),
  );
}

function folded(summary: string, content: string): string {
  return `<details><summary>${summary}</summary>\n\n${content}\n\n</details>`;
}

function evidenceOf({ gate, line, result, output, knownFailures }: Evidence): string {
  const outcome = `${result === 'flaky' ? 'flaky: failed once, then passed' : result}${knownFailures ? ', but for the known failures' : ''}`;
  const title =
    gate === 'red'
      ? `Red: without the change, the new tests ${outcome}`
      : `${gate === 'test' ? 'Green: test' : gate} ${outcome}`;
  return folded(title, codeBlock(`$ ${line}\n${excerpt(output, 1500).replaceAll('[//]: #', '[//] #')}`));
}
