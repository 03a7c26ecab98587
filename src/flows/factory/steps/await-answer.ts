import { commandIn } from '../../../run/steering/read-command.ts';
import { peoplesComments } from '../../../run/steering/rules.ts';
import type { Step } from '../../../steps/support/context.ts';
import { refuseRestricted } from '../../../steps/support/plans.ts';
import { stateOf } from '../state.ts';

export const awaitAnswer: Step = {
  onlyDecides: true,
  async run({ ticket, run }) {
    const question = ticket.comments.findLastIndex(({ marker }) => marker?.startsWith('question-'));
    const isAnswered = peoplesComments(ticket.comments.slice(question + 1)).some(
      ({ body, restricted }) => !restricted && (commandIn(body)?.kind ?? 'unknown') === 'unknown',
    );
    return isAnswered
      ? { kind: 'passed' }
      : {
          kind: 'waiting',
          reason: `The router asks: ${stateOf(run).question ?? ''}`,
          deliveries: refuseRestricted({ ticket, run }),
        };
  },
};
