import * as z from 'zod';
import { FULL_MARKS, totalWeight, type Dimension, type Rubric } from '../../agents/prompts/rubric.ts';
import { sum } from '../../basics/lists.ts';
import { shorten } from '../../basics/markdown.ts';
import { Finding, isBlocking } from '../../run/finding.ts';
import { ProvingTest, type Mutants } from '../../run/tested.ts';

const Score = z.object({
  id: z.string(),
  name: z.string(),
  given: z.number(),
  capped: z.number(),
  max: z.number(),
  floor: z.number(),
});
type Score = z.infer<typeof Score>;

export const Review = z.object({
  verdict: z.enum(['pass', 'fail', 'escalate']),
  total: z.number(),
  threshold: z.number(),
  /** Empty when the critic escalated without grading. */
  scores: z.array(Score),
  criteria: z.array(
    z.object({
      id: z.string(),
      text: z.string(),
      met: z.boolean(),
      evidence: z.string(),
      /** For a correction: the criteria and assumptions that no longer mean what they say. */
      changes: z.array(z.string()).optional(),
      /** The tests that the critic named, and those of them that exist and passed. */
      named: z.array(z.string()).optional(),
      tests: z.array(ProvingTest).optional(),
    }),
  ),
  /** Those from the pull request that the critic checked. */
  requests: z
    .array(z.object({ id: z.string(), text: z.string(), met: z.boolean(), evidence: z.string() }))
    .optional(),
  findings: z.array(Finding),
  /** Why it failed or was capped. */
  reasons: z.array(z.string()),
  escalate: z.string().nullable(),
});
export type Review = z.infer<typeof Review>;

/** What the critic said, once checked. Scores and criteria are complete unless it escalates. */
export interface Assessment extends Pick<Review, 'criteria' | 'requests' | 'findings' | 'escalate'> {
  scores: Record<string, number>;
}

/** Of the changed lines that a test could run. */
export interface Coverage {
  covered: number;
  total: number;
}

interface Cap {
  dimension: string;
  max: number;
  cause: string;
}

/** Binary fractions make 0.3 + 0.2 + 0.2 + 0.1 a hair less than 0.8. */
const TOLERANCE = 1e-9;

export function judge(
  assessment: Assessment,
  rubric: Rubric,
  coverage: Coverage | null,
  mutants: Mutants | null = null,
): Review {
  const { criteria, requests, escalate } = assessment;
  const { threshold, dimensions } = rubric;
  const findings = findingsOf(assessment, rubric);
  if (escalate !== null && !dimensions.every(({ id }) => id in assessment.scores)) {
    return {
      verdict: 'escalate',
      total: 0,
      threshold,
      scores: [],
      criteria,
      findings,
      reasons: [],
      escalate,
    };
  }

  const blockers = findings.filter(isBlocking);
  const measured = coverageCaps(rubric, coverage);
  const caps = [...blockerCaps(rubric, blockers), ...measured, ...mutantCaps(rubric, mutants)];
  const graded = dimensions.map((dimension) => grade(dimension, assessment.scores[dimension.id] ?? 0, caps));
  const earned = (FULL_MARKS * sum(graded.map(({ points }) => points))) / totalWeight(dimensions);
  const exact = Math.min(earned, blockers.length > 0 ? rubric.caps.blockedTotal : FULL_MARKS) + TOLERANCE;
  // Rounded down, so that a total which misses the threshold never reads as if it met it.
  const total = Math.floor(exact * 100) / 100;
  const scores = graded.map(({ score }) => score);

  const failures = scores
    .filter(({ capped, floor }) => capped < floor)
    .map(({ name, capped, floor }) => `${name} is ${capped}, below its floor of ${floor}.`);
  if (blockers.length > 0)
    failures.unshift(`A blocking finding caps the total at ${rubric.caps.blockedTotal}.`);
  if (exact < threshold) failures.push(`The total is ${total}, below the threshold of ${threshold}.`);

  const reasons = [...graded.flatMap(({ capping }) => capping), ...failures];
  const review = { total, threshold, scores, criteria, requests, findings, reasons, escalate };
  if (escalate !== null) return { verdict: 'escalate', ...review };
  if (failures.length === 0) return { verdict: 'pass', ...review };
  const known = [...findings, ...coverageFindings(measured, scores)];
  return {
    verdict: 'fail',
    ...review,
    findings: [...known, ...unexplainedShortfalls(rubric, scores, known)],
  };
}

/** Unmet criteria and requests first. A blocker that names no dimension of this rubric counts where they do. */
function findingsOf(
  { criteria, requests = [], findings }: Assessment,
  { dimensions, caps }: Rubric,
): Finding[] {
  const unmet = [
    ...criteria,
    ...requests.map((request) => ({ ...request, text: shorten(request.text, 300) })),
  ]
    .filter(({ met }) => !met)
    .map(({ id, text, evidence }): Finding => {
      return { source: 'critic', severity: 'blocking', text: `${id} is not met (${text}): ${evidence}` };
    });
  return [...unmet, ...findings].map((finding) =>
    isBlocking(finding) && !dimensions.some(({ id }) => id === finding.dimension)
      ? { ...finding, dimension: caps.unmetCriterion }
      : finding,
  );
}

function blockerCaps({ dimensions }: Rubric, blockers: Finding[]): Cap[] {
  return dimensions
    .filter(({ id }) => blockers.some(({ dimension }) => dimension === id))
    .map(({ id, floor }) => ({
      dimension: id,
      max: Math.max(0, floor - 1),
      cause: 'it has a blocking finding',
    }));
}

function coverageCaps({ caps: { coverage: rule } }: Rubric, coverage: Coverage | null): Cap[] {
  if (rule === undefined || coverage === null || coverage.total === 0) return [];
  const percent = (100 * coverage.covered) / coverage.total;
  const missed = rule.steps.filter(({ belowPercent }) => percent < belowPercent);
  if (missed.length === 0) return [];
  const wanted = Math.max(...missed.map(({ belowPercent }) => belowPercent));
  const cause = `the tests run ${Math.floor(percent)}% of the changed lines, and the rubric asks for ${wanted}%`;
  return [{ dimension: rule.dimension, max: Math.min(...missed.map(({ max }) => max)), cause }];
}

/** A mutant that survives may change nothing, so this cap alone never takes a score below its floor. */
function mutantCaps({ caps: { mutants: rule }, dimensions }: Rubric, mutants: Mutants | null): Cap[] {
  if (rule === undefined || mutants === null) return [];
  const tried = mutants.killed + mutants.survivors.length;
  const missed = rule.steps.filter(({ belowPercent }) => 100 * mutants.killed < belowPercent * tried);
  if (missed.length === 0) return [];
  const floor = dimensions.find(({ id }) => id === rule.dimension)?.floor ?? 0;
  const max = Math.max(floor, Math.min(...missed.map((step) => step.max)));
  return [
    { dimension: rule.dimension, max, cause: `the tests caught ${mutants.killed} of ${tried} mutants` },
  ];
}

function grade(
  { id, name, max, floor, weight }: Dimension,
  given: number,
  caps: Cap[],
): { score: Score; points: number; capping: string[] } {
  const biting = caps.filter((cap) => cap.dimension === id && cap.max < given);
  const capped = Math.min(given, ...biting.map((cap) => cap.max));
  return {
    score: { id, name, given, capped, max, floor },
    points: (weight * capped) / max,
    capping: biting.map((cap) => `${name} is capped at ${cap.max}: ${cap.cause}.`),
  };
}

function coverageFindings(measured: Cap[], scores: Score[]): Finding[] {
  return measured
    .filter(({ dimension, max }) => scores.some(({ id, given }) => id === dimension && given > max))
    .map(({ dimension, cause }) => shortfall(dimension, `Measured coverage is too low: ${cause}.`));
}

/** A low score with no finding behind it would leave the writer nothing to repair. */
function unexplainedShortfalls({ dimensions }: Rubric, scores: Score[], findings: Finding[]): Finding[] {
  const faults = findings.filter(({ severity }) => severity !== 'suggestion');
  const short = scores.filter(({ id, capped, floor, max }) =>
    faults.length === 0 ? capped < max : capped < floor && !faults.some(({ dimension }) => dimension === id),
  );
  return dimensions
    .filter(({ id }) => short.some((score) => score.id === id))
    .map(({ id, name, levels, max }) => shortfall(id, `${name} falls short of the standard: ${levels[max]}`));
}

function shortfall(dimension: string, text: string): Finding {
  return { source: 'critic', severity: 'important', dimension, text };
}
