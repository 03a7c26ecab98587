import { describeFinding } from '../../agents/prompts/data.ts';
import type { Playbook } from '../../agents/prompts/playbook.ts';
import type { Rubric } from '../../agents/prompts/rubric.ts';
import { bullets, shorten } from '../../basics/markdown.ts';
import type { Criterion } from '../../run/plan.ts';
import { answersTo, criticAnswer, findingsFrom, type CriticAnswer } from './answers.ts';
import { consult, type Ask, type Broken, type Judge, type Material } from './ask-judge.ts';
import { judge, type Assessment, type Review } from './review-score.ts';
import { stripScores } from './strip-scores.ts';

export type { Ask, Material } from './ask-judge.ts';

export async function reviewChange(
  material: Material,
  playbook: Playbook,
  ask: Ask,
): Promise<{ kind: 'reviewed'; review: Review } | Broken> {
  const { rubric } = playbook;
  const { coverage, previous } = material;
  const requests = material.requests.map(({ id }) => id);
  const previousReview = previous && withoutScores(previous, rubric);
  const critic: Judge<CriticAnswer> = {
    title: 'The critic',
    template: 'critic',
    answer: criticAnswer(rubric, material),
    brief: (call) => ({
      ...call,
      kind: 'critic',
      role: 'critic',
      rubric,
      coverage,
      requests,
      previousReview,
    }),
  };
  const outcome = await consult(critic, material, playbook, ask);
  if (outcome.kind === 'broken') return outcome;
  return {
    kind: 'reviewed',
    review: judge(
      {
        ...combine(outcome.answers, material, rubric),
        requests: checked(outcome.answers, material.requests),
      },
      rubric,
      coverage,
      material.mutants,
    ),
  };
}

/** A critic shown its last score tends to repeat it. */
function withoutScores({ criteria, findings, escalate, scores }: Review, rubric: Rubric): string {
  // The rubric may have changed since that review.
  const strip = (text: string): string => stripScores(text, [...rubric.dimensions, ...scores]);
  return bullets([
    ...criteria.map(({ id, met, evidence }) => `${id} was ${met ? 'met' : 'not met'}: ${strip(evidence)}`),
    ...findings.map((finding) => describeFinding({ ...finding, text: strip(finding.text) })),
    ...(escalate === null ? [] : [`It asked for a person: ${strip(escalate)}`]),
  ]);
}

/** Across parts the lowest score counts, and a criterion is met when any part shows it met. */
function combine(
  answers: CriticAnswer[],
  { criteria, corrections }: Material,
  { dimensions }: Rubric,
): Assessment {
  const asked = [...criteria, ...corrections.map(({ id, text }) => ({ id, text: shorten(text, 300) }))];
  const scores = dimensions.flatMap(({ id }) => {
    const given = answers.flatMap((answer) => answer.scores?.[id] ?? []);
    return given.length === answers.length ? [[id, Math.min(...given)] as const] : [];
  });
  const answered = answers.flatMap((answer) => answer.criteria ?? []);
  const remarks = answers.flatMap((answer) => answer.findings ?? []);
  return {
    scores: Object.fromEntries(scores),
    criteria: asked.flatMap((criterion) => {
      const all = answersTo(criterion, answered);
      const met = all.some((answer) => answer.met);
      const evidence = new Set(all.filter((answer) => answer.met === met).map((answer) => answer.evidence));
      const named = [...new Set(all.flatMap((answer) => answer.tests ?? []))];
      const changes = [...new Set(all.flatMap((answer) => answer.changes ?? []))];
      return all.length === 0
        ? []
        : {
            ...criterion,
            met,
            evidence: [...evidence].join('; '),
            ...(named.length > 0 && { named }),
            ...(changes.length > 0 && { changes }),
          };
    }),
    findings: findingsFrom('critic', remarks),
    escalate: answers.find(({ escalate }) => escalate !== null)?.escalate ?? null,
  };
}

/** As with criteria, any part may show one met. One that no answer mentions is left out: it is not confirmed. */
function checked(answers: CriticAnswer[], requests: Criterion[]): Assessment['requests'] {
  return requests.flatMap((request) => {
    const all = answers.flatMap((answer) => answer.requests ?? []).filter(({ id }) => id === request.id);
    const said = all.find(({ met }) => met) ?? all[0];
    return said ? [{ ...request, met: said.met, evidence: said.evidence ?? '' }] : [];
  });
}
