import { repositoryIn, workIn } from '../../../branches/context.ts';
import { withAssumptions } from '../../../run/plan.ts';
import { planInForce, type Step } from '../../../steps/support/context.ts';
import { HotfixArbiterAnswer } from '../answers.ts';
import { Candidates } from '../candidates.ts';
import { askRole, handedOff } from '../roles.ts';

const LABELS = ['A', 'B', 'C'];

/** The arbiter sees diffs under letters, and nothing of who wrote which or when. */
export const pick: Step<'build'> = {
  async run(context) {
    const { run } = context;
    const candidates = await handedOff(context, 'candidates', Candidates);
    const labels = LABELS.slice(0, candidates.length);
    const { winner, reason } = await askRole(context, 'hotfixArbiter', {
      material: [
        { name: 'triage', text: (await planInForce(context)).text },
        ...candidates.map(({ diff }, index) => ({ name: `fix ${labels[index]}`, text: diff })),
      ],
      answer: HotfixArbiterAnswer,
      objection: (answer) =>
        answer.winner === null || labels.includes(answer.winner)
          ? null
          : `The winner must be null or one of ${labels.join(', ')}.`,
    });
    const chosen = candidates[labels.indexOf(winner ?? '')];
    if (!chosen) {
      const findings = [{ source: 'race', severity: 'blocking' as const, text: reason }];
      return {
        kind: 'rejected',
        cause: 'none',
        reason: `The arbiter would ship none of the fixes: ${reason}`,
        findings,
      };
    }
    const work = { ...workIn(run), head: chosen.commit };
    await (await repositoryIn(context)).setTip(work.branch, work.head);
    const assumptions = withAssumptions(run.build.assumptions, chosen.assumptions);
    return {
      kind: 'passed',
      trail: `The arbiter chose a fix: ${reason}`,
      changes: { build: { work, needsWriter: false, assumptions } },
    };
  },
};
