import { countOf } from '../basics/markdown.ts';
import { placeOf } from '../run/finding.ts';
import { describeCost, NO_SPEND } from '../run/spend.ts';
import type { CaseResult, Figures, Rate } from './figures.ts';

export function figureRows(figures: Figures): string[][] {
  const { caught, defects, passed, clean, agreement, cost, time } = figures;
  const seconds = (ms: number): string => `${(ms / 1000).toFixed(1)} s`;
  return [
    ['Defects caught', `${caught} of ${defects}${interval(figures.catchRate)}`],
    ['Clean changes passed', `${passed} of ${clean}${interval(figures.passRate)}`],
    ['Failed at the wrong place', String(figures.misplaced)],
    ['Sent to a person', String(figures.escalated)],
    ['Errors', String(figures.errors)],
    [
      'Agreement over repeats',
      agreement ? describeRate(agreement) : 'not measured; give --repeats 2 or more',
    ],
    ['Cost', describeCost({ ...NO_SPEND, ...cost, usd: cost.reportedUsd })],
    ['Time', `${seconds(time.totalMs)}; the median review took ${seconds(time.medianReviewMs)}`],
  ];
}

/** A row for each case that was not judged rightly every time. */
export function shortfallRows(results: CaseResult[]): string[][] {
  return results
    .filter(({ trials }) => trials.some(({ outcome }) => outcome !== 'caught' && outcome !== 'passed'))
    .map(({ name, defect, trials }) => [
      name,
      defect ? `${defect.kind ?? 'defect'} at ${placeOf(defect)}` : 'clean',
      trials.map(({ outcome }) => outcome).join(', '),
    ]);
}

export function provenance(results: CaseResult[]): string {
  const byModel = results.filter(({ labelled }) => labelled === 'model').length;
  return `${countOf(results.length, 'case')}: ${byModel} model-labelled, ${results.length - byModel} labelled by a person.`;
}

function interval(rate: Rate | null): string {
  return rate ? `: ${describeRate(rate)}` : '';
}

function describeRate({ rate, low, high, cases }: Rate): string {
  const percent = (share: number): string => `${Math.round(share * 100)}%`;
  return `${percent(rate)} (95% interval ${percent(low)} to ${percent(high)}, from ${countOf(cases, 'case')})`;
}
