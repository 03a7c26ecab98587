import type { Step } from '../../../steps/support/context.ts';
import { TriageAnswer } from '../answers.ts';
import { researchText } from '../documents.ts';
import { enactPlan } from '../plan-rules.ts';
import { askRole, criteriaInScope } from '../roles.ts';
import { withState } from '../state.ts';

export const triage: Step<'planning' | 'build' | 'history' | 'flowState'> = {
  async run(context) {
    const { run } = context;
    const material = [
      {
        name: 'why the last fixes were turned down',
        text: run.build.findings.map(({ text }) => `- ${text}`).join('\n'),
      },
    ];
    const { cause, reproduction, files, blastRadius, assumptions } = await askRole(context, 'triage', {
      material,
      answer: TriageAnswer,
    });
    const criteria = criteriaInScope(context);
    const ids = criteria.map(({ id }) => id);
    const tasks = [
      { text: `First write a regression test, and see it fail: ${reproduction}`, criteria: ids },
      { text: 'Then fix the fault.', criteria: ids },
    ];
    const effects = enactPlan(context, {
      approach: `**The cause:** ${cause}`,
      files,
      tasks,
      criteria,
      assumptions,
      removesTests: [],
      noBehaviourChange: false,
      research: researchText({ blastRadius }),
    });
    return {
      ...effects,
      kind: 'passed',
      changes: { ...effects.changes, ...withState({ reach: blastRadius }) },
    };
  },
};
