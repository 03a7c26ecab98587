import { repositoryIn, worktreeOf } from '../branches/context.ts';
import type { Step } from './support/context.ts';

/** For a ticket that a person has finished by hand. Its commits stay on its branch in our clone. */
export const putAway: Step = {
  async run(context) {
    await worktreeOf(await repositoryIn(context), context.run).remove();
    return { kind: 'passed' };
  },
};
