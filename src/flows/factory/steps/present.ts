import { upgradedVerdicts } from '../../../branches/carried-verdicts.ts';
import { redactedDiffOf } from '../../../redaction/redact-outside.ts';
import { tellReviewers } from '../../../steps/support/answering.ts';
import { briefIn } from '../../../steps/support/brief.ts';
import { changeIn } from '../../../steps/support/change.ts';
import type { Step } from '../../../steps/support/context.ts';
import { stopComment } from '../stop.ts';

/** The one stop: the diff, the verdicts and every assumption together, before anything is pushed. */
export const present: Step<'decisions' | 'build'> = {
  async run(context) {
    const { run, ticket } = context;
    const { repository, head, diff: work, plan } = await changeIn(context);
    const { passes } = await upgradedVerdicts(run, repository, work);
    if (passes.release === work.fingerprint) return { kind: 'passed' };
    const waiting = {
      kind: 'waiting',
      reason: `Commit ${head.slice(0, 8)} is built, and waits for approval.`,
    } as const;
    const { request } = run.decisions;
    if (request?.kind === 'release' && request.items[0] === head && request.answer === null) return waiting;

    const marker = `ask-release-${head}-${run.position.sequence}`;
    const name = `${ticket.key}-${head.slice(0, 8)}.diff`;
    const diff = redactedDiffOf(work.changes, context.redact);
    const assumptions = plan?.assumptions ?? [];
    const brief = await briefIn(context, 'taken in');
    await tellReviewers(
      context,
      `release-${run.history.round}`,
      'It is built and reviewed, and is pushed once it has approval there.',
    );
    const body = await stopComment(context, { head, diff: { name, text: diff }, sources: brief });
    return {
      ...waiting,
      changes: {
        build: { assumptions },
        decisions: { request: { kind: 'release', marker, items: [head], answer: null } },
      },
      artefacts: [{ name, text: diff }],
      deliveries: [
        { kind: 'attachment', name },
        { kind: 'comment', marker, body },
      ],
    };
  },
};
