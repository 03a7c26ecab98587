import { withAssumptions } from '../../../run/planning/assumptions.ts';
import type { Step } from '../../../steps/support/context.ts';
import { ClarifierAnswer, Reconnaissance } from '../answers.ts';
import { askRole, handedOff, handoff } from '../roles.ts';

/** Finds what the ticket leaves open before the specification settles it unnoticed. */
export const clarify: Step<'build'> = {
  async run(context) {
    const map = await handedOff(context, 'reconnaissance', Reconnaissance);
    const { assumptions } = await askRole(context, 'clarifier', {
      material: [handoff('reconnaissance', map)],
      files: map.files,
      answer: ClarifierAnswer,
    });
    return {
      kind: 'passed',
      changes: { build: { assumptions: withAssumptions(context.run.build.assumptions, assumptions) } },
    };
  },
};
