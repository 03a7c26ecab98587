import type { Step } from '../../../steps/support/context.ts';
import { ReconAnswer } from '../answers.ts';
import { enactPlan } from '../plan-rules.ts';
import { misrouted } from '../requests.ts';
import { criteriaInScope, handedOff } from '../roles.ts';

/** A chore claims to change no behaviour. If reconnaissance agrees, its file list is the plan. */
export const testClaim: Step<'planning' | 'build' | 'history' | 'flowState'> = {
  async run(context) {
    const { seam, files, behaviourChange } = await handedOff(context, 'reconnaissance', ReconAnswer);
    if (behaviourChange !== '')
      return misrouted(context.run, `This is no chore, since behaviour would change: ${behaviourChange}`);
    const criteria = criteriaInScope(context);
    const tasks = [
      {
        text: 'Make the change, leaving every existing test as it is.',
        criteria: criteria.map(({ id }) => id),
      },
    ];
    const draft = {
      approach: seam,
      files,
      tasks,
      criteria,
      assumptions: [],
      removesTests: [],
      noBehaviourChange: true,
    };
    return { ...enactPlan(context, draft), kind: 'passed' };
  },
};
