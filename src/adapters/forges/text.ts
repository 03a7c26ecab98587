import { digest } from '../../basics/digest.ts';

/** Forges trim what they store, and their editors save CRLF. */
export function sameText(a: string, b: string): boolean {
  const [first, second] = [a, b].map((text) => text.replaceAll('\r\n', '\n').trim());
  return first === second;
}

/** An unused link definition: every forge hides it, whereas Bitbucket shows HTML comments. */
export function markerLine(marker: string): string {
  return `[//]: # (lanekeeper:${digest(marker)})`;
}

/** A person's quote of our reply starts its lines with `>`, so it stays theirs. */
export function isOurs(text: string): boolean {
  return /^\[\/\/\]: # \(lanekeeper:\w+\)/m.test(text);
}
