import { findingId, isWaivable, type Finding } from '../run/finding.ts';
import type { Override, Run } from '../run/run.ts';
import type { Subject } from '../steps/support/subject.ts';
import { goesOn, type Judgement } from './gate.ts';

/** The overrides of that gate on exactly this work. One from release 0.1.0 names none, and counts for the first. */
export function waiversOf(gate: string, { overrides }: Run, { scope }: Subject): Override[] {
  return overrides.filter(
    (override) => override.scope === scope.fingerprint && (override.gate ?? 'guards') === gate,
  );
}

/** A finding that the person was not shown stays open. */
export function stillOpen(findings: Finding[], waivers: Override[]): Finding[] {
  return findings.filter(
    (finding) =>
      !isWaivable(finding) ||
      !waivers.some((waiver) => waiver.findings?.includes(findingId(finding)) ?? true),
  );
}

export function waivedBy(waivers: Override[]): Judgement {
  return goesOn('waived', waivers.map(({ author, reason }) => `${author}: ${reason}`).join('; '));
}
