import { NoUsableAnswer } from '../../../agents/consult.ts';
import { excerpt } from '../../../basics/markdown.ts';
import { landedWork } from '../../../branches/branches.ts';
import { repositoryIn, workIn } from '../../../branches/context.ts';
import { diffOfWork } from '../../../branches/own-diff.ts';
import { isKnowledge } from '../../../knowledge/files.ts';
import { redactedDiffOf } from '../../../redaction/redact-outside.ts';
import type { Work } from '../../../run/parts/build.ts';
import type { Run } from '../../../run/run.ts';
import type { StepResult } from '../../../run/step-result.ts';
import { planInForce, type Context, type Step } from '../../../steps/support/context.ts';
import { RetrospectiveAnswer } from '../answers.ts';
import { retrospectiveDocument } from '../documents.ts';
import { askRole } from '../roles.ts';
import { stateOf, withState } from '../state.ts';

const DIFF_CHARACTERS = 100_000;

/**
 * A hotfix skips the specification, so one is written afterwards. This comes before the gates, so that it is reviewed
 * and merged with the fix, and runs again after a correction, which may make it untrue.
 */
export const retrospective: Step<'flowState'> = {
  async run(context) {
    const { run } = context;
    const { retrospective: name, retrospectiveAfter: after } = stateOf(run);
    if (after === null ? name !== null : after === correctionsTo(run)) return { kind: 'passed' };
    return written(context, workIn(run)).catch((error: unknown) => {
      if (!(error instanceof NoUsableAnswer)) throw error;
      // Users are waiting for the fix, and the run cannot finish without asking again.
      const changes = withState({ retrospective: null, retrospectiveAfter: correctionsTo(run) });
      return { kind: 'passed', trail: error.message, changes };
    });
  },
};

/** For a fix that was released without one. */
export const lateRetrospective: Step<'flowState'> = {
  async run(context) {
    if (stateOf(context.run).retrospective !== null) return { kind: 'passed' };
    return written(context, await landedWork(context, await repositoryIn(context)));
  },
};

function correctionsTo({ planning, release }: Run): number {
  return planning.guidance.length + release.requests.filter(({ isQuestion }) => !isQuestion).length;
}

async function written(context: Context, work: Work): Promise<StepResult<'flowState'>> {
  const { run, ticket } = context;
  const diff = await diffOfWork(context, await repositoryIn(context), work);
  const changes = diff?.changes.filter(({ path }) => !isKnowledge(path)) ?? [];
  const material = [
    { name: 'triage', text: (await planInForce(context)).text },
    { name: 'the fix', text: excerpt(redactedDiffOf(changes, context.redact), DIFF_CHARACTERS) },
  ];
  const answer = await askRole(context, 'retrospective', { material, answer: RetrospectiveAnswer });
  const earlier = ticket.attachments.filter(({ name }) => name.startsWith(`${ticket.key}-retrospective`));
  const name = `${ticket.key}-retrospective${earlier.length > 0 ? `-v${earlier.length + 1}` : ''}.md`;
  return {
    kind: 'passed',
    trail: `The retrospective specification is ${name}.`,
    changes: withState({ retrospective: name, retrospectiveAfter: correctionsTo(run) }),
    artefacts: [{ name, text: retrospectiveDocument(ticket.key, answer) }],
    deliveries: [{ kind: 'attachment', name }],
  };
}
