import { workIn } from '../../../branches/context.ts';
import { approvingAct } from '../../../run/steering/grants.ts';
import { mayApprove } from '../../../run/steering/rules.ts';
import type { StepResult } from '../../../run/step-result.ts';
import { changeIn } from '../../../steps/support/change.ts';
import type { GateStep } from '../../../steps/support/context.ts';
import { RequestKind } from '../approval.ts';
import { stateOf, withState } from '../state.ts';

/** The release gate, which also takes answers to the early stops. An approval counts only for what was already on the ticket when it was given. */
export const checkAnswer: GateStep = {
  async run(context) {
    const { run, ticket, config } = context;
    const { request } = run.decisions;
    const factory = stateOf(run);
    const decisions = { request: null };
    const refused = (reason: string): StepResult<'decisions'> => ({
      kind: 'rejected',
      cause: 'refused',
      reason,
      findings: [],
      changes: { decisions },
      deliveries: [
        {
          kind: 'comment',
          marker: `refused-${run.position.sequence}`,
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
    switch (RequestKind.parse(request.kind)) {
      case 'paths': {
        const permitted = [...factory.permitted, ...request.items];
        const changes = { decisions, build: { findings: [] }, ...withState({ permitted }) };
        return { kind: 'passed', trail: `${name} allowed changes to ${request.items.join(', ')}.`, changes };
      }
      case 'assumptions':
        return {
          kind: 'passed',
          trail: `${name} accepted the assumptions.`,
          changes: { decisions, ...withState({ accepted: accepting(request.items) }) },
        };
      case 'release': {
        const { head } = workIn(run);
        if (request.items[0] !== head) return refused('The work has changed since it was shown.');
        const { diff } = await changeIn(context);
        const accepted = accepting(run.build.assumptions.map(({ question }) => question));
        return {
          kind: 'passed',
          exit: 'release',
          trail: `${name} approved commit ${head.slice(0, 8)}.`,
          changes: {
            decisions,
            review: { passes: { ...run.review.passes, release: diff.fingerprint } },
            ...withState({ accepted, released: { author: name, commit: head } }),
          },
        };
      }
    }
  },
};
