import type { Step } from '../../../steps/support/context.ts';
import { RouterAnswer } from '../answers.ts';
import { askRole } from '../roles.ts';
import { EMPTY_STATE, Route, stateOf, withState } from '../state.ts';

export const classify: Step<'flowState'> = {
  async run(context) {
    const { question: asked, misrouted } = stateOf(context.run);
    const threshold = context.config.factory.confidence;
    const { question, ...route } = await askRole(context, 'router', {
      material: [
        { name: 'your earlier question', text: asked ?? '' },
        { name: 'why this ticket came back to you', text: misrouted ?? '' },
      ],
      answer: RouterAnswer,
      objection: (answer) =>
        answer.confidence < threshold && answer.question === ''
          ? `Below a confidence of ${threshold}, a question is needed.`
          : null,
    });
    const factory = { ...EMPTY_STATE, question: asked, misrouted };
    if (route.confidence >= threshold) {
      const trail = `Routed as a ${route.flow} (${route.depth} depth, ${route.severity} severity).`;
      return { kind: 'passed', trail, changes: withState({ ...factory, route: Route.parse(route) }) };
    }
    if (asked !== null)
      return { kind: 'blocked', reason: `The router is still unsure what kind of work this is: ${question}` };
    const body = `**One question before any work starts:** ${question}\n\nAnswer in a comment, and work will start.`;
    return {
      kind: 'rejected',
      cause: 'unsure',
      reason: 'The router asked a question.',
      findings: [],
      changes: withState({ ...factory, question }),
      deliveries: [{ kind: 'comment', marker: `question-${context.run.position.sequence}`, body }],
    };
  },
};
