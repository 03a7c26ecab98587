import { closest, distance } from 'fastest-levenshtein';

/** The known name that was probably meant, if any is close enough to be a slip. */
export function nearest(typed: string, known: readonly string[]): string | undefined {
  if (known.length === 0) return undefined;
  const word = typed.toLowerCase();
  const lowered = known.map((name) => name.toLowerCase());
  const best = closest(word, lowered);
  const isSlip = distance(word, best) <= Math.max(2, best.length / 3);
  return known[
    isSlip ? lowered.indexOf(best) : lowered.findIndex((name) => word.length > 3 && name.includes(word))
  ];
}

/** A sentence that says what to write in place of a name that is not known. */
export function suggestion(typed: string, known: readonly string[]): string {
  const meant = nearest(typed, known);
  return meant === undefined ? `Use one of: ${known.join(', ')}` : `Did you mean "${meant}"?`;
}
