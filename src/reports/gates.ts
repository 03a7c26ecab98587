import type { GateResult } from '../run/gate-result.ts';
import { oldGateResults } from '../run/old-verdicts.ts';
import type { Run } from '../run/run.ts';

export type NamedResult = GateResult & { name: string };

/** In the order in which every flow runs them. */
export const GATES = [
  'guards',
  'learned',
  'knowledge',
  'checks',
  'proof',
  'coverage',
  'devCritic',
  'critic',
  'panel',
  'suite',
];

/** Each gate's result on the run's newest judged commit. Empty when no gate has judged it. */
export function gateResultsOf(run: Run): NamedResult[] {
  const known = { ...oldGateResults(run), ...run.gateResults };
  // A run that was resumed from its ticket knows only the results that it landed with.
  const hasLanded = run.landing !== null && run.landing.commit === run.work?.head && !run.needsWriter;
  return inOrder(Object.keys(known).length === 0 && hasLanded ? (run.landing?.results ?? {}) : known);
}

export function inOrder(results: Record<string, GateResult>): NamedResult[] {
  const own = Object.keys(results);
  if (own.length === 0) return [];
  const last = GATES.findLastIndex((name) => own.includes(name));
  return [...own.filter((name) => !GATES.includes(name)), ...GATES].map((name) => {
    const reason = GATES.indexOf(name) > last ? 'The work has not come this far.' : 'It left no result.';
    return { name, ...(results[name] ?? { result: 'not run', reason }) };
  });
}

export function gateLines(results: NamedResult[]): string[] {
  return results.map(
    ({ name, result, reason }) => `${name}: ${result}${reason && `. ${reason.replace(/\s+/g, ' ')}`}`,
  );
}
