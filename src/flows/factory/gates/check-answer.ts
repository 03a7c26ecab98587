import { mayApprove } from '../../../run/steering/rules.ts';
import type { StepResult } from '../../../run/step-result.ts';
import { workIn, type Step } from '../../../steps/support/context.ts';
import { subjectIn } from '../../../steps/support/subject.ts';
import { approvingAct } from '../../staged/approval.ts';

/** An approval counts only for what was already on the ticket when it was given. */
export const checkAnswer: Step = {
  async run(context) {
    const { run, ticket, config } = context;
    const { request, factory } = run;
    const refused = (reason: string): StepResult => ({
      kind: 'rejected',
      cause: 'refused',
      reason,
      findings: [],
      changes: { request: null },
      deliveries: [
        {
          kind: 'comment',
          marker: `refused-${run.sequence}`,
          body: `**Nothing is approved.** ${reason}\n\nYou will be asked again.`,
        },
      ],
    });
    const act = approvingAct(request?.answer ?? null, ticket);
    if (!request || !act || !mayApprove(act.author, config.tracker.approvers ?? null))
      return refused("The ticket's history shows no approver's approval.");
    const asked = ticket.comments.find(({ marker }) => marker === request.marker);
    if (!asked || asked.at > act.at)
      return refused('The approval came before the question was on the ticket.');

    const { name } = act.author;
    const accepting = (questions: string[]): string[] => [...new Set([...factory.accepted, ...questions])];
    switch (request.kind) {
      case 'paths': {
        const changes = {
          request: null,
          findings: [],
          factory: { ...factory, permitted: [...factory.permitted, ...request.items] },
        };
        return { kind: 'passed', trail: `${name} allowed changes to ${request.items.join(', ')}.`, changes };
      }
      case 'assumptions':
        return {
          kind: 'passed',
          trail: `${name} accepted the assumptions.`,
          changes: { request: null, factory: { ...factory, accepted: accepting(request.items) } },
        };
      case 'release': {
        const { head } = workIn(run);
        if (request.items[0] !== head) return refused('The work has changed since it was shown.');
        const { scope } = await subjectIn(context);
        const accepted = accepting(run.assumptions.map(({ question }) => question));
        return {
          kind: 'passed',
          exit: 'release',
          trail: `${name} approved commit ${head.slice(0, 8)}.`,
          changes: {
            request: null,
            passes: { ...run.passes, release: scope.fingerprint },
            factory: { ...factory, accepted, released: { author: name, commit: head } },
          },
        };
      }
    }
  },
};
