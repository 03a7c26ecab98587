import type { Step } from '../../../steps/support/context.ts';
import { AuthorAnswer, Reconnaissance } from '../answers.ts';
import { constraintsFor } from '../constraints.ts';
import { askRole, handedOff, handoff } from '../roles.ts';

export const author: Step = {
  async run(context) {
    const { run, journal } = context;
    const blockers = run.build.findings
      .filter(({ source }) => source === 'specification')
      .map(({ text }) => `- ${text}`);
    const earlier = blockers.length === 0 ? null : await journal.artefact('draft.json');
    const map = await handedOff(context, 'reconnaissance', Reconnaissance);
    const draft = await askRole(context, 'author', {
      material: [
        handoff('reconnaissance', map),
        handoff('constraints', await constraintsFor(context)),
        { name: 'your last draft', text: earlier ?? '' },
        { name: 'blockers', text: blockers.join('\n') },
      ],
      files: map.files,
      answer: AuthorAnswer,
    });
    if (draft.blocked !== '')
      return { kind: 'blocked', reason: `The ticket cannot be specified: ${draft.blocked}` };
    return { kind: 'passed', artefacts: [handoff('draft', draft)] };
  },
};
