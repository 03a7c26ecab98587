import { digest } from '../basics/digest.ts';
import { code, excerpt, paragraphs, section } from '../basics/markdown.ts';
import { findingList } from '../gates/critic/report.ts';
import { FINDINGS_SHOWN, findingsInBrief } from '../gates/critic/review-comment.ts';
import { objectionIn } from '../run/old-verdicts.ts';
import { hasPlanInForce, type Run } from '../run/run.ts';
import { describeCost } from '../run/spend.ts';
import type { Document } from '../run/ticket.ts';
import { correctionsSection } from './corrections.ts';

/** Where the stopped work is, for a person who wants to fix it. */
export type Handover =
  | { kind: 'none' }
  | { kind: 'pushed'; branch: string }
  | { kind: 'patch'; name: string; why: string; branch: string | null };

export function escalationComment(run: Run, handover: Handover, ownWaysOut?: string): string {
  const all = findingsAttachment(run);
  return paragraphs(
    `**${run.position.stop?.askedFor ? 'Stopped.' : 'This ticket needs you.'}** ${excerpt(run.position.stop?.reason ?? '', 6000)}`,
    correctionsSection(run),
    ownWaysOut ?? waysOut(run, handover),
    whereabouts(handover),

    run.build.findings.length > 0 &&
      paragraphs(
        `**Open findings**${all ? ` (all of them are in ${all.name})` : ''}`,
        findingsInBrief(run.build.findings),
      ),
    section(
      '**What happened**',
      run.history.trail.map((line) => excerpt(line, 300)),
    ),
    `Spent so far: ${describeCost(run.budget.spend)}.`,
  );
}

/** For more findings than a comment shows. An override waives them all, so the person must be able to read them all. */
export function findingsAttachment({ key, build: { findings } }: Run): Document | null {
  if (findings.length <= FINDINGS_SHOWN) return null;
  const text = `# Open findings of ${key}\n\n${findingList(findings)}\n`;
  return { name: `${key}-findings-${digest(text).slice(0, 8)}.md`, text };
}

/** Only those that would work. */
function waysOut(run: Run, handover: Handover): string {
  if (run.position.stop?.askedFor)
    return 'To go on, comment `@agent resume`. Anything that you comment before that is taken into account.';
  if (!hasPlanInForce(run))
    return 'Fix the cause, editing the ticket if need be, then comment `@agent retry [guidance]` to go on with the plan.';
  const retry = '`@agent retry [guidance]` for fresh attempts';
  const gate = objectionIn(run)?.gate;
  const waive =
    gate === undefined ? '' : `, or \`@agent override REASON\` to waive what the ${gate} gate says here`;
  if (handover.kind === 'none' || handover.branch === null) return `Comment ${retry}${waive}.`;
  const repair = handover.kind === 'patch' ? 'Apply the patch, push a fix' : 'Push a fix';
  return `${repair} to ${code(handover.branch)} and comment \`@critic\`; or comment ${retry}${waive}.`;
}

function whereabouts(handover: Handover): string | false {
  switch (handover.kind) {
    case 'none':
      return false;
    case 'pushed':
      return `The work so far is on ${code(handover.branch)}.`;
    case 'patch':
      return `The work was not pushed, because ${handover.why}. It is attached, redacted, as ${handover.name}.`;
  }
}
