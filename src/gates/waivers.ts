import { findingId, isWaivable, type Finding } from '../run/finding.ts';
import type { Override } from '../run/parts/decisions.ts';
import type { Change } from './change.ts';
import type { Verdict } from './gate.ts';

/** The overrides of that gate on exactly this work. One from release 0.1.0 names none, and counts for the first. */
export function waiversOf(gate: string, { past }: Change): Override[] {
  return past.overrides.filter((override) => (override.gate ?? 'guards') === gate);
}

/** A finding that the person was not shown stays open. */
export function stillOpen(findings: Finding[], waivers: Override[]): Finding[] {
  return findings.filter(
    (finding) =>
      !isWaivable(finding) ||
      !waivers.some((waiver) => waiver.findings?.includes(findingId(finding)) ?? true),
  );
}

export function waivedBy(waivers: Override[]): Verdict {
  return { result: 'waived', reason: waivers.map(({ author, reason }) => `${author}: ${reason}`).join('; ') };
}
