import type { Step } from '../../../steps/support/context.ts';
import { stateOf } from '../state.ts';

export const dispatch: Step = {
  async run({ run }) {
    const { route } = stateOf(run);
    if (route === null) return { kind: 'blocked', reason: 'The ticket has not been classified.' };
    return { kind: 'passed', exit: `${route.flow}:${route.depth}` };
  },
};
