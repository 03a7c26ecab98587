import { excerpt } from '../../../basics/markdown.ts';
import { landedWork } from '../../../branches/branches.ts';
import { repositoryIn } from '../../../branches/context.ts';
import { diffOfWork } from '../../../branches/own-diff.ts';
import { redactedDiffOf } from '../../../redaction/redact-outside.ts';
import { planInForce, type Step } from '../../../steps/support/context.ts';
import { RetrospectiveAnswer } from '../answers.ts';
import { retrospectiveDocument } from '../reports.ts';
import { askRole } from '../roles.ts';
import { stateOf, withState } from '../state.ts';

const DIFF_CHARACTERS = 100_000;

/** A hotfix skips the specification to save time, and owes one afterwards. */
export const retrospective: Step<'flowState'> = {
  async run(context) {
    const { run, ticket } = context;
    if (stateOf(run).retrospective !== null) return { kind: 'passed' };
    const repository = await repositoryIn(context);
    const work = await landedWork(context, repository);
    const changes = (await diffOfWork(context, repository, work))?.changes ?? [];
    const material = [
      { name: 'triage', text: (await planInForce(context)).text },
      { name: 'the fix', text: excerpt(redactedDiffOf(changes, context.redact), DIFF_CHARACTERS) },
    ];
    const answer = await askRole(context, 'retrospective', { material, answer: RetrospectiveAnswer });
    const name = `${ticket.key}-retrospective.md`;
    return {
      kind: 'passed',
      trail: `The retrospective specification is ${name}.`,
      changes: withState({ retrospective: name }),
      artefacts: [{ name, text: retrospectiveDocument(ticket.key, answer) }],
      deliveries: [{ kind: 'attachment', name }],
    };
  },
};
