import type { Redact } from './redact-all.ts';
import { createSecretFinder, type SecretMatch } from './secret-patterns.ts';

const MARK = '[REDACTED]';

/** Replaces credentials, and the `known` values, and nothing else. Lines stay lines and JSON stays JSON. */
export function createRedactor(known: string[]): Redact {
  const findSecrets = createSecretFinder(known);
  return function redact(text: string, ours?: RegExp): string {
    const redacted = blankOut(text, findSecrets(text, ours));
    // Removing one credential can reveal the start of another that was joined to it.
    return redacted === text ? text : redact(redacted, ours);
  };
}

function blankOut(text: string, matches: SecretMatch[]): string {
  let result = '';
  let done = 0;
  for (const { start, end } of matches.toSorted((a, b) => a.start - b.start || b.end - a.end)) {
    if (start >= done) {
      const from = completesEscape(text, start) ? start + 1 : start;
      result += text.slice(done, from) + text.slice(from, end).replace(/[^\r\n]+/g, MARK);
    }
    done = Math.max(done, end);
  }
  return result + text.slice(done);
}

function completesEscape(text: string, index: number): boolean {
  let backslashes = 0;
  while (text[index - backslashes - 1] === '\\') backslashes += 1;
  return backslashes % 2 === 1;
}
