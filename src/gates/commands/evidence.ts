import type { Finding } from '../../run/finding.ts';
import type { Evidence } from '../../run/parts/review.ts';

export function failureIn(evidence: Evidence[]): Evidence | undefined {
  return evidence.find(({ result }) => result === 'failed');
}

export function findingFor({ gate, line, output }: Evidence): Finding {
  return { source: gate, severity: 'blocking', text: `The ${gate} command failed: \`${line}\``, output };
}

/** Newer evidence replaces older evidence of the same gate. */
export function withEvidence(known: Evidence[], added: Evidence[]): Evidence[] {
  return [...known.filter(({ gate }) => !added.some((other) => other.gate === gate)), ...added];
}
