import type { Redact } from './redact-all.ts';

/** Gives one text for each that it is given, so that they can be numbered, even where a credential spans several. */
export function redactEach(texts: string[], redact: Redact): string[] {
  const whole = texts.join('\n');
  const redacted = redact(whole);
  if (redacted === whole) return texts;
  const safe = new Set(redacted.split('\n'));
  return texts.map((text) =>
    redact(text)
      .split('\n')
      .map((line) => (safe.has(line) ? line : '[REDACTED]'))
      .join('\n'),
  );
}
