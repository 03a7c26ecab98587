import type { Step } from '../../../steps/support/context.ts';
import { Reconnaissance } from '../answers.ts';
import { researchText } from '../documents.ts';
import { enactPlan } from '../plan-rules.ts';
import { misrouted } from '../requests.ts';
import { criteriaInScope, handedOff } from '../roles.ts';

/** A chore claims to change no behaviour. If reconnaissance agrees, its file list is the plan. */
export const testClaim: Step<'planning' | 'build' | 'history' | 'flowState'> = {
  async run(context) {
    const map = await handedOff(context, 'reconnaissance', Reconnaissance);
    const { seam, files, behaviourChange } = map;
    if (behaviourChange !== '')
      return misrouted(
        context.run,
        `This is not a chore, because behaviour would change: ${behaviourChange}`,
      );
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
      research: researchText(map),
    };
    return { ...enactPlan(context, draft), kind: 'passed' };
  },
};
