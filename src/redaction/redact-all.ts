/**
 * Replaces credentials with `[REDACTED]`. A configured password may be an ordinary word, such as `lanekeeper`. Such a
 * word is left alone inside a match of `ours`, a global pattern for what we wrote. Every other credential goes there too.
 */
export type Redact = (text: string, ours?: RegExp) => string;

export const EVERYTHING = /[^]+/g;

/** For text that we put together, from our own words and from outside text that was redacted as it came in. */
export function redactOwn(text: string, redact: Redact): string {
  return redact(text, EVERYTHING);
}

/** A copy of a JSON value with `redactOwn` applied to every string in it. */
export function redactAll(value: unknown, redact: Redact): unknown {
  return mapStrings(value, (text) => redactOwn(text, redact));
}

/** A copy of a JSON value with each string replaced. The items of a list have the list's field. */
export function mapStrings(value: unknown, replace: (text: string, field: string) => string): unknown {
  const copy = (item: unknown, field: string): unknown => {
    if (typeof item === 'string') return replace(item, field);
    if (Array.isArray(item)) return item.map((one) => copy(one, field));
    if (typeof item !== 'object' || item === null) return item;
    return Object.fromEntries(Object.entries(item).map(([name, one]) => [name, copy(one, name)]));
  };
  return copy(JSON.parse(JSON.stringify(value)), '');
}
