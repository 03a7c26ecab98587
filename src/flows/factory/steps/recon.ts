import { withAssumptions } from '../../../run/assumptions.ts';
import type { Step } from '../../../steps/support/context.ts';
import { ReconAnswer } from '../answers.ts';
import { askRole, handoff } from '../roles.ts';
import { withState } from '../state.ts';

export const recon: Step<'build' | 'flowState'> = {
  async run(context) {
    const { run } = context;
    const map = await askRole(context, 'recon', { answer: ReconAnswer });
    return {
      kind: 'passed',
      // Later roles get the assumptions from the run, with their ids.
      artefacts: [handoff('reconnaissance', { ...map, assumptions: [] })],
      changes: {
        ...withState({ reach: map.blastRadius }),
        build: { assumptions: withAssumptions(run.build.assumptions, map.assumptions) },
      },
    };
  },
};
