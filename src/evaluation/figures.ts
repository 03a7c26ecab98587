import { sum } from '../basics/lists.ts';
import type { Finding } from '../run/finding.ts';
import { addSpend, NO_SPEND, type Spend } from '../run/spend.ts';
import type { Defect } from './case.ts';
import type { Outcome } from './outcome.ts';

const Z_95 = 1.959964;

/** One review of one case. */
export interface Trial {
  outcome: Outcome;
  reason: string;
  gates: string[];
  findings: Finding[];
  spend: Spend;
  durationMs: number;
}

export interface CaseResult {
  name: string;
  labelled: 'model' | 'person';
  defect: Defect | null;
  trials: Trial[];
}

/** With its 95% interval. */
export interface Rate {
  rate: number;
  low: number;
  high: number;
  cases: number;
}

export interface Figures {
  /** These count reviews: with two repeats, each case counts twice. */
  caught: number;
  defects: number;
  passed: number;
  clean: number;
  misplaced: number;
  escalated: number;
  errors: number;
  catchRate: Rate | null;
  passRate: Rate | null;
  agreement: Rate | null;
  /** `usd` is null unless every call reported its cost. */
  cost: { usd: number | null; reportedUsd: number; calls: number; unpricedCalls: number };
  time: { totalMs: number; medianReviewMs: number };
}

export function figuresOf(results: CaseResult[], totalMs: number): Figures {
  const defective = results.filter(({ defect }) => defect !== null);
  const clean = results.filter(({ defect }) => defect === null);
  const trials = trialsOf(results);
  const { usd, calls, unpricedCalls } = trials.map(({ spend }) => spend).reduce(addSpend, NO_SPEND);
  const durations = trials.map(({ durationMs }) => durationMs).toSorted((a, b) => a - b);
  const rateOf = (cases: CaseResult[], wanted: Outcome): Rate | null =>
    wilson(cases.map((result) => count(result.trials, wanted) / result.trials.length));
  return {
    caught: count(trials, 'caught'),
    defects: trialsOf(defective).length,
    passed: count(trials, 'passed'),
    clean: trialsOf(clean).length,
    misplaced: count(trials, 'misplaced'),
    escalated: count(trials, 'escalated'),
    errors: count(trials, 'error'),
    catchRate: rateOf(defective, 'caught'),
    passRate: rateOf(clean, 'passed'),
    agreement: wilson(results.filter((result) => result.trials.length > 1).map(agreementIn)),
    cost: { usd: unpricedCalls > 0 ? null : usd, reportedUsd: usd, calls, unpricedCalls },
    time: { totalMs, medianReviewMs: durations[Math.floor(durations.length / 2)] ?? 0 },
  };
}

/** Takes one share for each case. Repeats of a case are alike, so they sharpen its share and add no sample. */
export function wilson(shares: number[]): Rate | null {
  const cases = shares.length;
  if (cases === 0) return null;
  const rate = sum(shares) / cases;
  const pull = Z_95 ** 2 / cases;
  const centre = (rate + pull / 2) / (1 + pull);
  const margin = (Z_95 * Math.sqrt((rate * (1 - rate) + pull / 4) / cases)) / (1 + pull);
  const rounded = (value: number): number => Math.abs(Math.round(value * 1e4) / 1e4);
  return { rate: rounded(rate), low: rounded(centre - margin), high: rounded(centre + margin), cases };
}

/** The share of pairs of repeats with the same outcome. Two errors are no agreement. */
function agreementIn({ trials }: CaseResult): number {
  const judged = trials.filter(({ outcome }) => outcome !== 'error');
  const alike = sum(judged.map(({ outcome }) => count(trials, outcome) - 1));
  return alike / (trials.length * (trials.length - 1));
}

function trialsOf(results: CaseResult[]): Trial[] {
  return results.flatMap(({ trials }) => trials);
}

function count(trials: Trial[], wanted: Outcome): number {
  return trials.filter(({ outcome }) => outcome === wanted).length;
}
