import { upgradedVerdicts } from '../../../branches/old-passes.ts';
import { redactedDiffOf } from '../../../redaction/redact-outside.ts';
import type { Step } from '../../../steps/support/context.ts';
import { subjectIn } from '../../../steps/support/subject.ts';
import { presentation } from '../reports.ts';
import { withAssumptions } from '../requests.ts';

/** The one stop: the diff, the verdicts and every assumption together, before anything is pushed. */
export const present: Step = {
  async run(context) {
    const { run, ticket, tracker } = context;
    const { repository, head, scope, plan } = await subjectIn(context);
    const { passes } = await upgradedVerdicts(run, repository, scope);
    if (passes.release === scope.fingerprint) return { kind: 'passed' };
    const waiting = {
      kind: 'waiting',
      reason: `Commit ${head.slice(0, 8)} is built, and waits for approval.`,
    } as const;
    if (run.request?.kind === 'release' && run.request.items[0] === head && run.request.answer === null)
      return waiting;

    const marker = `ask-release-${head}-${run.sequence}`;
    const name = `${ticket.key}-${head.slice(0, 8)}.diff`;
    const diff = redactedDiffOf(scope.changes, context.redact);
    const assumptions = withAssumptions(run.assumptions, plan?.assumptions ?? []);
    const body = presentation(
      { ...run, assumptions },
      { head, plan, name, diff, approvedStatus: tracker.statusName('planApproved') },
    );
    return {
      ...waiting,
      changes: { assumptions, request: { kind: 'release', marker, items: [head], answer: null } },
      artefacts: [{ name, text: diff }],
      deliveries: [
        { kind: 'attachment', name },
        { kind: 'comment', marker, body },
      ],
    };
  },
};
