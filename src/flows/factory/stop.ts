import { code, codeBlock, excerpt, paragraphs, section, shorten } from '../../basics/markdown.ts';
import { listed, workAccount } from '../../reports/account.ts';
import { correctionsSection } from '../../reports/corrections.ts';
import { gateLines, gateResultsOf } from '../../reports/gates.ts';
import { sourcesNote, type Sources } from '../../reports/sources.ts';
import { openRequests } from '../../run/requests.ts';
import type { Document } from '../../run/ticket.ts';
import { planInForce, type Context } from '../../steps/support/context.ts';
import { factoryAccount } from './account.ts';

const DIFF_CHARACTERS = 6000;

/** The comment at the one stop. A tracker cuts a long one at its end, so what is attached too comes last. */
export async function stopComment(
  context: Context,
  { head, diff, sources }: { head: string; diff: Document; sources: Sources },
): Promise<string> {
  const { run, ticket, tracker } = context;
  const { plan } = await planInForce(context);
  const results = gateResultsOf(run);
  const at = head.slice(0, 8);
  const isWaived = results.some(({ result }) => result === 'waived');
  return paragraphs(
    correctionsSection(run),
    listed(
      '**Asked on the pull request**',
      openRequests(run).map(
        ({ id, author, text }) =>
          `${id}, from ${author}: "${shorten(text, 300)}" ${run.review.confirmed.includes(id) ? '**Met**' : '**Not confirmed** by the critic'}.`,
      ),
    ),
    `**Commit ${at} is built${isWaived ? ', with a gate waived' : ' and reviewed'}, and needs your approval.** Nothing of it has been pushed.`,
    `To release it, comment \`@agent approve\` or move the ticket to ${tracker.statusName('planApproved')}. To send it back, comment \`@agent reject REASON\`, or \`@agent assume A1 ANSWER\` to overrule an assumption.`,
    workAccount(ticket, run, plan, { results, at, flowsOwn: await factoryAccount(context) }),
    section('**Exemptions**', [
      ...plan.removesTests.map((test) => `the test ${code(test.name)} may be removed: ${test.reason}`),
      ...(plan.changesTests ?? []).map(
        (test) => `the test ${code(test.name)} may be changed: ${test.reason}`,
      ),
      ...(plan.noBehaviourChange
        ? ['no new test had to fail first, since no behaviour is meant to change']
        : []),
    ]),
    section('**Gates**', gateLines(results)),
    sourcesNote(sources),
    `**The diff** (whole in ${diff.name})`,
    codeBlock(excerpt(diff.text, DIFF_CHARACTERS), 'diff'),
  );
}
