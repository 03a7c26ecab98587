import { digest } from '../basics/digest.ts';
import { code, excerpt, paragraphs, section } from '../basics/markdown.ts';
import { findingList } from '../gates/critic/report.ts';
import { FINDINGS_SHOWN, findingsInBrief } from '../gates/critic/review-comment.ts';
import type { Document } from '../ports/tracker.ts';
import { objectionIn } from '../run/old-verdicts.ts';
import { hasPlanInForce, type Run } from '../run/run.ts';
import { describeCost } from '../run/spend.ts';

/** Where the stopped work is, for a person who wants to mend it. */
export type Handover =
  | { kind: 'none' }
  | { kind: 'pushed'; branch: string }
  | { kind: 'patch'; name: string; why: string; branch: string };

export function escalationComment(run: Run, handover: Handover): string {
  const [headline = '', ...detail] = excerpt(run.stop?.reason ?? '', 3000).split('\n');
  const all = findingsAttachment(run);
  return paragraphs(
    `**${run.stop?.askedFor ? 'Stopped.' : 'This ticket needs you.'}** ${headline}`,
    waysOut(run, handover),
    whereabouts(handover),
    detail.join('\n').trim(),
    run.findings.length > 0 &&
      paragraphs(
        `**Open findings**${all ? ` (all of them are in ${all.name})` : ''}`,
        findingsInBrief(run.findings),
      ),
    section(
      '**What happened**',
      run.trail.map((line) => excerpt(line, 300)),
    ),
    `Spent so far: ${describeCost(run.spend)}.`,
  );
}

/** For more findings than a comment shows. An override waives them all, so the person must be able to read them all. */
export function findingsAttachment({ key, findings }: Run): Document | null {
  if (findings.length <= FINDINGS_SHOWN) return null;
  const text = `# Open findings of ${key}\n\n${findingList(findings)}\n`;
  return { name: `${key}-findings-${digest(text).slice(0, 8)}.md`, text };
}

function waysOut(run: Run, handover: Handover): string {
  const { request, work } = run;
  if (request?.kind === 'paths')
    return 'To allow that, comment `@agent approve`. To have it done another way, comment `@agent reject REASON`.';
  if (request?.kind === 'assumptions')
    return 'To go on with them, comment `@agent approve`. To overrule one, comment `@agent assume NUMBER ANSWER`.';
  if (!hasPlanInForce(run))
    return 'Mend the cause, editing the ticket if need be, then comment `@agent retry [guidance]` to go on with the plan.';
  const branch = handover.kind === 'none' ? work?.branch : handover.branch;
  const mend = branch === undefined ? 'Mend the code' : `Push a fix to ${code(branch)}`;
  const gate = objectionIn(run)?.gate;
  const waive =
    gate === undefined ? '' : `, or \`@agent override REASON\` to waive what the ${gate} gate says here`;
  return `${mend} and comment \`@critic\`; or comment \`@agent retry [guidance]\` for fresh attempts${waive}.`;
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
