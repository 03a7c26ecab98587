import { RetrospectiveAnswer } from '../../core/factory-answers.ts';
import { redactedDiffOf } from '../../core/redact-outside.ts';
import { retrospectiveDocument } from '../../reports/factory.ts';
import { excerpt } from '../../reports/markdown.ts';
import { approvedPlan } from '../../work/approval.ts';
import { landedWork } from '../../work/branches.ts';
import { repositoryIn, type Step } from '../../work/context.ts';
import { askRole } from '../../work/factory-roles.ts';
import { scopeOfWork } from '../../work/subject.ts';

const DIFF_CHARACTERS = 100_000;

/** A hotfix skips the specification to save time, and owes one afterwards. */
export const retrospective: Step = {
  async run(context) {
    const { run, ticket } = context;
    if (run.factory.retrospective !== null) return { kind: 'passed' };
    const repository = await repositoryIn(context);
    const work = await landedWork(context, repository);
    const changes = (await scopeOfWork(context, repository, work))?.changes ?? [];
    const material = [
      { name: 'triage', text: (await approvedPlan(context)).text },
      { name: 'the fix', text: excerpt(redactedDiffOf(changes, context.redact), DIFF_CHARACTERS) },
    ];
    const answer = await askRole(context, 'retrospective', { material, answer: RetrospectiveAnswer });
    const name = `${ticket.key}-retrospective.md`;
    return {
      kind: 'passed',
      trail: `The retrospective specification is ${name}.`,
      changes: { factory: { ...run.factory, retrospective: name } },
      artefacts: [{ name, text: retrospectiveDocument(ticket.key, answer) }],
      deliveries: [{ kind: 'attachment', name }],
    };
  },
};
