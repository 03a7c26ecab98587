import type { Finding } from '../../run/finding.ts';
import type { Evidence } from '../../run/parts/review.ts';

export function failureIn(evidence: Evidence[]): Evidence | undefined {
  return evidence.find(({ result }) => result === 'failed');
}

export function findingFor({ gate, line, output, edits }: Evidence): Finding {
  if (!edits)
    return { source: gate, severity: 'blocking', text: `The ${gate} command failed: \`${line}\``, output };
  return {
    source: gate,
    severity: 'blocking',
    text: `The ${gate} command edits the change's files, so what is committed is not what passes: \`${line}\``,
    remedy: 'Make these edits, so that the command has nothing left to change.',
    output,
  };
}

/** Newer evidence replaces older evidence of the same gate. */
export function withEvidence(known: Evidence[], added: Evidence[]): Evidence[] {
  return [...known.filter(({ gate }) => !added.some((other) => other.gate === gate)), ...added];
}
