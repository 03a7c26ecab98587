import { assumptionsSection } from '../../../reports/account.ts';
import type { Step } from '../../../steps/support/context.ts';
import { halt } from '../requests.ts';
import { stateOf } from '../state.ts';

/** Agents cannot ask, so they assume. With too many high-impact assumptions, a person must check them first. */
export const countAssumptions: Step<'decisions'> = {
  async run({ run, config }) {
    const ceiling = config.factory.highImpactAssumptions;
    const open = run.build.assumptions.filter(
      ({ impact, question }) => impact === 'high' && !stateOf(run).accepted.includes(question),
    );
    if (open.length <= ceiling) return { kind: 'passed' };
    const reason = `The work depends on ${open.length} high-impact assumptions, over the ceiling of ${ceiling}.\n\n${assumptionsSection(run, run.build.assumptions)}`;
    return halt(
      run,
      'assumptions',
      open.map(({ question }) => question),
      reason,
    );
  },
};
