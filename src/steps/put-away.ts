import { repositoryIn, type Step } from './support/context.ts';
import { worktreeOf } from './support/subject.ts';

/** For a ticket that a person has finished by hand. Its commits stay on its branch in our clone. */
export const putAway: Step = {
  async run(context) {
    await worktreeOf(await repositoryIn(context), context.run).remove();
    return { kind: 'passed' };
  },
};
