import { blankCodeBlocks, withUnixLineEnds } from '../../basics/code-blocks.ts';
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

const MARKER = /^\[\/\/\]: # \(lanekeeper:\w+\)(?=\s*$)/gm;

/** The marker line of a text, unless it is quoted or shown as code. The last line counts even after an unclosed fence. */
export function markerIn(text: string): string | null {
  const lines = withUnixLineEnds(text).trimEnd();
  const own = `${blankCodeBlocks(lines)}\n${lines.slice(lines.lastIndexOf('\n') + 1)}`;
  return own.match(MARKER)?.at(-1) ?? null;
}
