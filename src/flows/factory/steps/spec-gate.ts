import { countOf } from '../../../basics/markdown.ts';
import { withChangedTests } from '../../../run/plan.ts';
import type { Step } from '../../../steps/support/context.ts';
import { AuthorAnswer, Reconnaissance, SpecGateAnswer } from '../answers.ts';
import { constraintsFor } from '../constraints.ts';
import { researchText, specificationText } from '../documents.ts';
import { enactPlan } from '../plan-rules.ts';
import { askRole, criteriaInScope, handedOff, handoff } from '../roles.ts';
import { specificationFaults } from '../specification.ts';

/** GO or NO-GO. Code checks what it can first, and a model is paid only to judge what is left. */
export const specGate: Step<'planning' | 'build' | 'history'> = {
  async run(context) {
    const draft = await handedOff(context, 'draft', AuthorAnswer);
    const criteria = criteriaInScope(context);
    const constraints = await constraintsFor(context);
    const faults = specificationFaults(draft, criteria, constraints);
    const material = [handoff('draft', draft), handoff('constraints', constraints)];
    // GO with a blocker is NO-GO: the blockers decide, not the word.
    const blockers =
      faults.length > 0
        ? faults
        : (await askRole(context, 'specGate', { material, files: draft.files, answer: SpecGateAnswer }))
            .blockers;
    if (blockers.length > 0) {
      const findings = blockers.map((text) => ({
        source: 'specification',
        severity: 'blocking' as const,
        text,
      }));
      return {
        kind: 'rejected',
        cause: 'noGo',
        reason: `The specification is NO-GO, with ${countOf(blockers.length, 'blocker')}.`,
        findings,
      };
    }

    const { requirements } = draft.specification;
    const idsOf = (id: string): string[] =>
      criteria.length > 0
        ? (requirements.find((item) => item.id === id)?.criteria ?? [])
        : [`AC${requirements.findIndex((item) => item.id === id) + 1}`];
    const effects = enactPlan(context, {
      approach: `${draft.approach}\n\n${specificationText(draft)}`,
      files: draft.files,
      tasks: draft.tasks.map(({ text, requirements: ids }) => ({
        text,
        criteria: [...new Set(ids.flatMap(idsOf))],
      })),
      criteria:
        criteria.length > 0
          ? criteria
          : requirements.map(({ text }, index) => ({ id: `AC${index + 1}`, text })),
      assumptions: draft.assumptions,
      removesTests: draft.removesTests,
      ...withChangedTests({}, draft.changesTests),
      noBehaviourChange: false,
      research: researchText(await handedOff(context, 'reconnaissance', Reconnaissance)),
    });
    return { ...effects, kind: 'passed', trail: 'The specification is GO.' };
  },
};
