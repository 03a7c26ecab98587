import { withAssumptions } from '../../../run/planning/assumptions.ts';
import type { Step } from '../../../steps/support/context.ts';
import { ReconAnswer } from '../answers.ts';
import { askRole, handoff } from '../roles.ts';
import { withState } from '../state.ts';

export const recon: Step<'build' | 'flowState'> = {
  async run(context) {
    const { run } = context;
    const { assumptions, ...map } = await askRole(context, 'recon', { answer: ReconAnswer });
    return {
      kind: 'passed',
      artefacts: [handoff('reconnaissance', map)],
      changes: {
        ...withState({ reach: map.blastRadius }),
        build: { assumptions: withAssumptions(run.build.assumptions, assumptions) },
      },
    };
  },
};
