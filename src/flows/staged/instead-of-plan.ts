import { isWholePlan, type PlannerAnswer } from '../../agents/role-answers.ts';
import { digest } from '../../basics/digest.ts';
import { countOf, oneLine, paragraphs } from '../../basics/markdown.ts';
import { howToApprove } from '../../reports/plan.ts';
import { sourcesNote, type Sources } from '../../reports/sources.ts';
import { contentsOf } from '../../run/basis.ts';
import type { Delivery } from '../../run/parts/position.ts';
import { peoplesComments } from '../../run/steering/rules.ts';
import type { Context } from '../../steps/support/context.ts';
import type { Proposal } from './proposal.ts';

/**
 * The effects of a planner's answer that makes no new plan, or null. `standing` is the plan version that is still
 * valid.
 */
export function insteadOfPlan(
  { ticket, config, tracker }: Context,
  said: PlannerAnswer,
  { sources, standing }: { sources: Sources; standing: number | null },
): Proposal | null {
  const about = contentsOf(ticket, Object.keys(config.lanes));
  // Not by sequence, which starts again when the state is lost.
  const turn = digest([
    about,
    peoplesComments(ticket.comments).at(-1)?.id,
    ticket.moves.findLast(({ to }) => to === 'readyForPlanning')?.id,
  ]).slice(0, 12);
  const comment = (kind: string, body: string): Delivery[] => [
    { kind: 'comment', marker: `${kind}-${turn}`, body },
  ];
  const questions = said.questions ?? [];
  const answer = said.answer?.trim();

  if (questions.length > 0) {
    const body = paragraphs(
      answer,
      `**The planner needs to know more.** Answer in a comment, or edit the ticket, and planning will continue.`,
      questions.map((question, index) => `${index + 1}. ${oneLine(question)}`).join('\n'),
      sourcesNote(sources),
    );
    return {
      trail: `The planner asked ${countOf(questions.length, 'question')}.`,
      changes: { planning: { said: { kind: 'questions', about } } },
      deliveries: comment('question', body),
    };
  }
  const approval = standing !== null && howToApprove(standing, tracker.statusName('planApproved'));
  if (isWholePlan(said) && !(said.unchanged && approval)) return null;
  if (!answer)
    return {
      trail: 'The comments asked for no new plan.',
      deliveries: comment('reply', `The plan is unchanged. ${approval || ''}`),
    };
  const next =
    approval ||
    'No change is planned. To ask for one, or to ask more, comment here. Otherwise close the ticket.';
  return {
    trail: 'The planner answered a question.',
    changes: { planning: { said: approval ? null : { kind: 'answer', about } } },
    deliveries: comment('answer', paragraphs('**Answer**', answer, next, sourcesNote(sources))),
  };
}
