import type { Finding } from '../../run/finding.ts';

export interface Objection {
  file: string;
  line?: number;
  text: string;
  remedy: string;
}

/** A path can appear once for each commit that touched it, so the same objection is made only once. */
export function blockingFindings(source: string, objections: Objection[]): Finding[] {
  const distinct = new Map(objections.map((one) => [`${one.file}\0${one.line}\0${one.text}`, one]));
  return [...distinct.values()].map((objection) => ({ source, severity: 'blocking', ...objection }));
}
