import { shorten } from '../../../basics/markdown.ts';
import type { Step } from '../../../steps/support/context.ts';
import { ArbiterAnswer, AuthorAnswer } from '../answers.ts';
import { askRole, criteriaInScope, handedOff, handoff } from '../roles.ts';
import { REASON_CHARACTERS, stateOf, withState } from '../state.ts';

/** When author and gate cannot agree: one more round, a narrower scope, or a stop. */
export const arbitrate: Step<'build' | 'flowState'> = {
  async run(context) {
    const { run } = context;
    const ids = criteriaInScope(context).map(({ id }) => id);
    const { decision, reason, drop } = await askRole(context, 'arbiter', {
      material: [
        handoff('draft', await handedOff(context, 'draft', AuthorAnswer)),
        handoff(
          'blockers',
          run.build.findings.map(({ text }) => text),
        ),
      ],
      answer: ArbiterAnswer,
      objection(answer) {
        const dropsSome =
          answer.drop.length > 0 &&
          answer.drop.every((id) => ids.includes(id)) &&
          ids.some((id) => !answer.drop.includes(id));
        return answer.decision === 'narrow' && !dropsSome
          ? "To narrow the scope, drop some of the ticket's criteria, but not all."
          : null;
      },
    });
    if (decision === 'stop')
      return { kind: 'blocked', reason: `The arbiter stopped the specification: ${reason}` };
    const dropped = decision === 'narrow' ? drop : [];
    return {
      kind: 'passed',
      trail:
        decision === 'narrow'
          ? `The arbiter cut ${drop.join(', ')} from the scope: ${reason}`
          : `The arbiter allowed one more round: ${reason}`,
      changes: {
        ...withState({
          dropped: [...stateOf(run).dropped, ...dropped],
          droppedFor: shorten(reason, REASON_CHARACTERS),
        }),
        build: {
          findings: [
            ...run.build.findings,
            { source: 'specification', severity: 'blocking', text: `The arbiter says: ${reason}` },
          ],
        },
      },
    };
  },
};
