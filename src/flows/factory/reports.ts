import type { z } from 'zod';
import { code, codeBlock, excerpt, paragraphs, section } from '../../basics/markdown.ts';
import { changedTestsSection, survivorsSection } from '../../gates/proof/shown.ts';
import { gateLines, gateResultsOf } from '../../reports/gates.ts';
import { sourcesNote, type Sources } from '../../reports/sources.ts';
import type { Assumption, Plan } from '../../run/plan.ts';
import type { Run } from '../../run/run.ts';
import type { AuthorAnswer, RetrospectiveAnswer } from './answers.ts';
import { stateOf } from './state.ts';

const DIFF_CHARACTERS = 6000;

export function specificationText({ specification }: AuthorAnswer): string {
  const { problem, requirements, contract, outOfScope, constraints } = specification;
  return paragraphs(
    `### Problem\n\n${problem}`,
    section(
      '### Requirements',
      requirements.map(({ id, text }) => `${id}: ${text}`),
    ),
    `### Contract\n\n${contract}`,
    `### Out of scope\n\n${outOfScope}`,
    section(
      '### Constraints',
      constraints.map(({ id, how }) => `${id}: ${how}`),
    ),
  );
}

/** Numbered, so that `@agent assume` can name one. */
export function assumptionList(assumptions: Assumption[]): string {
  return assumptions
    .map((item, index) =>
      `${index + 1}. ${item.question} Assumed: ${item.default} (${item.impact} impact)`.replaceAll('\n', ' '),
    )
    .join('\n');
}

export function presentation(
  run: Run,
  shown: {
    sources: Sources;
    head: string;
    plan: Plan | null;
    name: string;
    diff: string;
    approvedStatus: string;
  },
): string {
  const { head, plan, name, diff } = shown;
  const factory = stateOf(run);
  const { assumptions } = run.build;
  const verdicts = run.history.reviews.filter(({ commit }) => commit === head);
  const gates = gateResultsOf(run);
  const isWaived = gates.some(({ result }) => result === 'waived');
  return paragraphs(
    `**Commit ${head.slice(0, 8)} is built${isWaived ? ', with a gate waived' : ' and reviewed'}, and needs your approval.** Nothing of it has been pushed.`,
    `To release it, comment \`@agent approve\` or move the ticket to ${shown.approvedStatus}. To send it back, comment \`@agent reject REASON\`, or \`@agent assume NUMBER ANSWER\` to overrule an assumption.`,
    section('**Verdicts**', [
      ...(verdicts.length > 0 ? verdicts : run.history.reviews).map(
        (review) =>
          `${review.reviewer}: ${review.verdict}${review.total === null ? '' : `, ${review.total}/10`} (${review.name})`,
      ),
      ...run.review.evidence.map(({ gate, result }) =>
        gate === 'red' ? 'the new tests fail without the change' : `${gate}: ${result}`,
      ),
      ...run.decisions.overrides.map(({ author, reason }) => `overridden by ${author}: ${reason}`),
    ]),
    section('**Gates**', gateLines(gates)),
    assumptions.length > 0
      ? `**Assumptions**\n\n${assumptionList(assumptions)}`
      : 'No assumptions were made.',
    section('**Exemptions**', [
      ...factory.dropped.map((id) => `criterion ${id} was cut from the scope`),
      ...factory.widened.map((path) => `the writer added ${code(path)} to its scope`),
      ...factory.permitted.map((path) => `the guarded path ${code(path)} was allowed`),
      ...(plan?.removesTests ?? []).map(
        (test) => `the test ${code(test.name)} may be removed: ${test.reason}`,
      ),
      ...(plan?.changesTests ?? []).map(
        (test) => `the test ${code(test.name)} may be changed: ${test.reason}`,
      ),
      ...(plan?.noBehaviourChange
        ? ['no new test had to fail first, since no behaviour is meant to change']
        : []),
    ]),
    changedTestsSection(run.review.tested.changed),
    survivorsSection(run.review.tested),
    sourcesNote(shown.sources),
    `**The diff** (whole in ${name})`,
    codeBlock(excerpt(diff, DIFF_CHARACTERS), 'diff'),
  );
}

export function retrospectiveDocument(
  key: string,
  { problem, cause, requirements, followUps }: z.infer<typeof RetrospectiveAnswer>,
): string {
  const parts = [
    `## What went wrong\n\n${problem}`,
    `## Why\n\n${cause}`,
    section('## What must hold from now on', requirements),
    section('## Still to do', followUps),
  ];
  return `${paragraphs(`# Retrospective specification of ${key}`, ...parts)}\n`;
}
