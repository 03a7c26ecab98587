import { findingId, isWaivable } from './finding.ts';
import { isOldFingerprint } from './fingerprint.ts';
import { NO_RESULT, type GateResult, type Waivable } from './parts/review.ts';
import type { Run } from './run.ts';

// Release 0.1.0 stored neither a gate's result nor which gate had stopped a run. These read both from what it did store.

const GATE_OF_SOURCE = new Map([
  ...['scope', 'protected', 'tampering'].map((source) => [source, 'guards'] as const),
  ...['learned', 'knowledge', 'proof', 'devCritic', 'critic'].map((gate) => [gate, gate] as const),
]);

/** How it began the reason for a stop that has no findings. */
const STOPS: [RegExp, string][] = [
  [/^The critic |^The diff is .* past the review limit|so it cannot be reviewed\./, 'critic'],
  [/^The dev critic /, 'devCritic'],
  [/^The \S+ reviewer gave no usable answer/, 'panel'],
];

/** What an override would waive now, if anything. */
export function objectionIn({
  review: { judged },
  position: { stop },
  build: { findings },
}: Run): Waivable | null {
  if (judged?.objection !== undefined || judged === null) return judged?.objection ?? null;
  const silent = STOPS.find(([start]) => start.test(stop?.reason ?? ''))?.[1];
  if (silent !== undefined) return { gate: silent, findings: [] };
  const [gate] = findings.flatMap(({ source }) =>
    source.startsWith('reviewer:') ? 'panel' : (GATE_OF_SOURCE.get(source) ?? []),
  );
  return gate === undefined ? null : { gate, findings: findings.filter(isWaivable).map(findingId) };
}

/** It let a gate through in the same way whether or not it ran, so only those that left a trace have a result. */
export function oldGateResults(run: Run): Record<string, GateResult> {
  const { judged, passes, evidence, coverage, notes } = run.review;
  if (judged === null || !isOldFingerprint(judged.scope)) return {};
  const override = run.decisions.overrides.findLast(({ scope }) => scope === judged.scope);
  const passed: GateResult = { result: 'passed', reason: '' };

  const waived: GateResult | undefined = override && {
    result: 'waived',
    reason: `${override.author}: ${override.reason}`,
  };
  const reviewedBy = (isMember: (reviewer: string) => boolean): GateResult => {
    const own = run.history.reviews.filter(({ reviewer }) => isMember(reviewer));
    const last = own.filter(({ name }) => name === own.at(-1)?.name);
    if (last.length === 0) return NO_RESULT;
    return last.every(({ verdict }) => verdict === 'pass') ? passed : (waived ?? NO_RESULT);
  };
  const results: Record<string, GateResult> = {
    guards: waived && notes.some(({ source }) => GATE_OF_SOURCE.get(source) === 'guards') ? waived : passed,
    checks: passed,
    proof: evidence.some(({ gate }) => gate === 'red') ? passed : NO_RESULT,
    coverage: coverage
      ? { ...passed, reason: `Tests run ${coverage.covered} of the ${coverage.total} changed lines.` }
      : NO_RESULT,
    critic: reviewedBy((reviewer) => reviewer === 'critic'),
    panel: reviewedBy((reviewer) => reviewer !== 'critic'),
    suite: passed,
  };
  return Object.fromEntries(Object.entries(results).filter(([gate]) => passes[gate] === judged.scope));
}
