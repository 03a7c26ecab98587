import { gatesIn } from '../gates/table.ts';
import { oldGateResults } from '../run/old-verdicts.ts';
import { NO_RESULT, type GateResult } from '../run/parts/review.ts';
import type { Run } from '../run/run.ts';

export type NamedResult = GateResult & { name: string };

export const NOT_REACHED = 'The work has not come this far.';

const NAMES = gatesIn('flow').map(({ name }) => name);

/** Each gate's result on the run's newest judged commit. Empty when no gate has judged it. */
export function gateResultsOf(run: Run): NamedResult[] {
  const known = { ...oldGateResults(run), ...run.review.gateResults };
  // A run that was resumed from its ticket knows only the results that it landed with.
  const hasLanded =
    run.release.landing !== null &&
    run.release.landing.commit === run.build.work?.head &&
    !run.build.needsWriter;
  return inOrder(Object.keys(known).length === 0 && hasLanded ? (run.release.landing?.results ?? {}) : known);
}

export function inOrder(results: Record<string, GateResult>): NamedResult[] {
  const own = Object.keys(results);
  if (own.length === 0) return [];
  const last = NAMES.findLastIndex((name) => own.includes(name));
  return [...own.filter((name) => !NAMES.includes(name)), ...NAMES].map((name) => {
    const reason = NAMES.indexOf(name) > last ? NOT_REACHED : NO_RESULT.reason;
    return { name, ...(results[name] ?? { result: 'not run', reason }) };
  });
}

export function gateLines(results: NamedResult[]): string[] {
  return results.map(
    ({ name, result, reason }) => `${name}: ${result}${reason && `. ${reason.replace(/\s+/g, ' ')}`}`,
  );
}
