import { WriterAnswer } from '../../../agents/role-answers.ts';
import { shorten } from '../../../basics/markdown.ts';
import { isListed, pathsOf } from '../../../basics/paths.ts';
import { repositoryIn, workIn } from '../../../branches/context.ts';
import { withLessons } from '../../../knowledge/writers-lessons.ts';
import { withAssumptions } from '../../../run/planning/assumptions.ts';
import { planInForce, type Step } from '../../../steps/support/context.ts';
import { widerPlanFor } from '../../../steps/support/wider-plan.ts';
import { HotfixArbiterAnswer } from '../answers.ts';
import { Candidates, LETTERS } from '../candidates.ts';
import { planRules } from '../plan-rules.ts';
import { askRole, handedOff } from '../roles.ts';
import { REASON_CHARACTERS, withState } from '../state.ts';

/** The arbiter sees diffs under letters, and nothing of who wrote which or when. */
export const pick: Step<'build' | 'planning' | 'decisions' | 'flowState'> = {
  async run(context) {
    const { run } = context;
    const candidates = await handedOff(context, 'candidates', Candidates);
    const { plan, text } = await planInForce(context);
    const labels = LETTERS.slice(0, candidates.length);
    const { winner, reason } = await askRole(context, 'hotfixArbiter', {
      material: [
        { name: 'triage', text },
        ...candidates.map(({ diff }, index) => ({ name: `fix ${labels[index]}`, text: diff })),
      ],
      files: plan.files,
      answer: HotfixArbiterAnswer,
      objection: (answer) =>
        answer.winner === null || labels.includes(answer.winner)
          ? null
          : `The winner must be null or one of ${labels.join(', ')}.`,
    });
    const chosen = candidates[labels.indexOf(winner ?? '')];
    if (winner === null || !chosen) {
      const findings = [{ source: 'race', severity: 'blocking' as const, text: reason }];
      return {
        kind: 'rejected',
        cause: 'none',
        reason: `The arbiter would ship none of the fixes: ${reason}`,
        findings,
      };
    }
    const repository = await repositoryIn(context);
    const before = workIn(run);
    await repository.setTip(before.branch, chosen.commit);
    const edited = (await repository.changes(before.head, chosen.commit)).flatMap(pathsOf);

    const wider = await widerPlanFor(context, plan, WriterAnswer.parse(chosen.answer));
    const outcome = wider ? await planRules.widen(context, wider) : ({ kind: 'passed' } as const);
    const widened = 'changes' in outcome ? outcome.changes : undefined;
    return {
      ...outcome,
      trail: `The arbiter chose a fix: ${reason}`,
      artefacts: [withLessons(null, chosen.answer)],
      changes: {
        ...widened,
        build: {
          work: { ...before, head: chosen.commit },
          // A writer that waits to be allowed a file has yet to finish.
          needsWriter:
            wider?.wanted.some((wanted) => !edited.some((path) => isListed(path, [wanted]))) ?? false,
          findings: [],
          assumptions: withAssumptions(run.build.assumptions, chosen.assumptions),
        },
        ...withState({
          ...widened?.flowState,
          winner: { letter: winner, reason: shorten(reason, REASON_CHARACTERS) },
        }),
      },
    };
  },
};
