import type { Step } from '../../../steps/support/context.ts';
import { assumptionList } from '../reports.ts';
import { halt } from '../requests.ts';

/** Agents cannot ask, so they assume. Too many weighty guesses are not worth building on unseen. */
export const countAssumptions: Step = {
  async run({ run, config }) {
    const ceiling = config.factory.highImpactAssumptions;
    const open = run.assumptions.filter(
      ({ impact, question }) => impact === 'high' && !run.factory.accepted.includes(question),
    );
    if (open.length <= ceiling) return { kind: 'passed' };
    const reason = `The work rests on ${open.length} high-impact assumptions, over the ceiling of ${ceiling}.\n${assumptionList(run.assumptions)}`;
    return halt(
      run,
      'assumptions',
      open.map(({ question }) => question),
      reason,
    );
  },
};
