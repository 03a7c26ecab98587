import type { Step } from '../../../steps/support/context.ts';
import { ReconAnswer } from '../answers.ts';
import { withAssumptions } from '../requests.ts';
import { askRole, handoff } from '../roles.ts';

export const recon: Step = {
  async run(context) {
    const { run } = context;
    const map = await askRole(context, 'recon', { answer: ReconAnswer });
    return {
      kind: 'passed',
      artefacts: [handoff('reconnaissance', map)],
      changes: {
        factory: { ...run.factory, reach: map.blastRadius },
        assumptions: withAssumptions(run.assumptions, map.assumptions),
      },
    };
  },
};
