import * as z from 'zod';
import type { Rubric } from '../../agents/prompts/rubric.ts';
import { distinctBy } from '../../basics/lists.ts';
import { Severity, type Finding } from '../../run/finding.ts';
import type { Criterion } from '../../run/plan.ts';

// What each judge may say. Keys that are not here, such as a total or a verdict, are dropped.

const Words = z.string().trim().min(1, 'must not be empty');

const Remark = z.object({
  severity: Severity,
  dimension: z.string().nullish(),
  file: z.string().nullish(),
  // A finding is worth keeping even when its line is a range or a word.
  line: z.number().nullish().catch(null),
  text: Words,
});
export type Remark = z.infer<typeof Remark>;

const Escalation = z
  .union([z.string(), z.boolean(), z.null()])
  .optional()
  .transform((value) =>
    value === true ? 'It asks for a person, and gives no reason.' : String(value || '').trim(),
  )
  .transform((reason) => reason || null);

const Answered = z.object({
  id: z.string().trim().toUpperCase(),
  met: z.boolean(),
  evidence: Words,
  tests: z.array(z.string()).nullish().catch(null),
  changes: z.array(z.string().trim().toUpperCase()).nullish().catch(null),
});
type Answered = z.infer<typeof Answered>;

const Checked = Answered.pick({ id: true, met: true }).extend({ evidence: z.string().nullish() });
type Checked = z.infer<typeof Checked>;

export interface CriticAnswer {
  scores?: Record<string, number | null | undefined> | null | undefined;
  criteria?: Answered[] | null | undefined;
  requests?: Checked[] | null | undefined;
  findings?: Remark[] | null | undefined;
  escalate: string | null;
}

type Asked = Record<'criteria' | 'corrections', Criterion[]>;

/**
 * Only an answer that escalates may leave out a score or a criterion. A team's own critic may know nothing of
 * corrections, so one that is left out is not an error: the person is told that it is unconfirmed.
 */
export function criticAnswer({ dimensions }: Rubric, asked: Asked): z.ZodType<CriticAnswer> {
  const scores = dimensions.map(({ id, max }) => {
    const error = `must be a whole number from 0 to ${max}`;
    return [id, z.int(error).min(0, error).max(max, error).nullish()] as const;
  });
  return z
    .object({
      scores: z.object(Object.fromEntries(scores)).nullish(),
      criteria: z.array(Answered).nullish(),
      requests: z.array(Checked).nullish(),
      findings: z.array(Remark).nullish(),
      escalate: Escalation,
    })
    .superRefine((answer, context) => {
      if (answer.escalate !== null) return;
      const unscored = dimensions.filter(({ id }) => typeof answer.scores?.[id] !== 'number');
      for (const { id } of unscored) context.addIssue(`scores.${id} is missing`);
      for (const problem of criteriaProblems(asked, answer.criteria ?? [])) context.addIssue(problem);
    });
}

export const ReviewerAnswer = z.object({ findings: z.array(Remark) });

/** `id` names the failure of round 1 that a finding of round 2 repeats. */
export const DevCriticAnswer = z.object({
  findings: z.array(Remark.extend({ id: z.string().nullish().catch(null) })),
  escalate: Escalation,
});

export function answersTo(criterion: Criterion, answered: Answered[]): Answered[] {
  return answered.filter(({ id }) => id === criterion.id.toUpperCase());
}

/** Parts of one change may each report the same thing. */
export function findingsFrom(source: string, remarks: Remark[]): Finding[] {
  const findings = remarks.map(({ severity, dimension, file, line, text }) => ({
    source,
    severity,
    ...(dimension ? { dimension } : {}),
    ...(file ? { file } : {}),
    ...(file && line ? { line } : {}),
    text,
  }));
  return distinctBy(findings);
}

function criteriaProblems({ criteria, corrections }: Asked, answered: Answered[]): string[] {
  const all = [...criteria, ...corrections];
  const unsettled = all.flatMap((criterion) => {
    const verdicts = new Set(answersTo(criterion, answered).map(({ met }) => met));
    if (verdicts.size === 1 || (verdicts.size === 0 && corrections.includes(criterion))) return [];
    return `${criterion.id} is ${verdicts.size === 0 ? 'not answered' : 'both met and not met'}`;
  });
  // Dropping one of these would hide a complaint.
  const strays = answered.filter(
    ({ id, met }) => !met && !all.some((known) => known.id.toUpperCase() === id),
  );
  return [...unsettled, ...strays.map(({ id }) => `${id} is not one of the criteria`)];
}
