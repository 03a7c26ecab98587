/** Judges a value by its looks alone: made by a machine, chosen by a person, or standing in for either. */

const MASK = /x{8}|X{8}|0{16}|\*{3}|\.{3}|REDACTED/;
const STAND_IN =
  /example|sample|placeholder|dummy|fake|mock|change[-_]?(me|this|it)|replace|your|insecure|not[-_]?(a[-_]?)?real|(^|[^a-z])(test|dev|demo|todo|foo)/i;
const COUNTING = /abcdef|qwerty|123456|deadbeef/i;
const REFERENCE =
  /^[$%@:#&*<{[(~]|^\.{0,2}\/[\w.-]+\/|\$[{(]|\{\w*\}|\{\{|<\w|:\/\/|^(sha\d+|pk|arn|pbkdf2)[-_:]/;
const COMMON_PASSWORD =
  /^(my|super|db|app|some)?[-_]?(pass(word|wd)?|pwd?|secret|token|root|admin|user|guest|postgres|mysql|mongo|redis|x-oauth-basic)[-_]?(pass(word)?)?\d{0,4}$/i;

/** Blanked out by whoever wrote it, as in `ghp_xxxxxxxx`. */
export function isMasked(value: string): boolean {
  return MASK.test(value);
}

export function isStandIn(value: string): boolean {
  return isMasked(value) || REFERENCE.test(value) || isCommonPassword(value) || STAND_IN.test(value);
}

/** Random text changes between digits, capitals and small letters far more often than names and words do. */
export function looksRandom(value: string, shortest = 16): boolean {
  const pieces = value.match(/[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+/g) ?? [];
  const length = pieces.join('').length;
  if (length < shortest || pieces.length < 5 || new Set(value).size < 9) return false;
  const inWords = pieces.filter((piece) => isWord(piece)).join('').length;
  return inWords / length < 0.5 && length / pieces.length < 4;
}

function isWord(piece: string): boolean {
  return piece.length >= 3 && /[aeiouy]/i.test(piece) && !/[^aeiouy]{4}|^[a-f]+$/i.test(piece);
}

/** Typed along the keyboard or the alphabet, as people do when a test needs something that looks like a key. */
export function isCounting(value: string): boolean {
  return COUNTING.test(value);
}

const LONGEST_NAME = 24;

/** Could be one of our own words, a key, a lane, a part of a path, or a part of a commit's id. */
export function isOrdinary(value: string): boolean {
  if (/^[0-9a-f]{1,39}$/.test(value)) return true;
  return (
    value.length <= LONGEST_NAME &&
    value.split(/[-_./ ]/).every((piece) => /^[a-z]*(\d+[a-z]*)?$/i.test(piece)) &&
    !looksRandom(value, 8)
  );
}

/** The default of some program, such as `postgres`. */
export function isCommonPassword(value: string): boolean {
  return COMMON_PASSWORD.test(value);
}

/** What a person picks to satisfy a password rule. */
export function looksChosen(value: string): boolean {
  return value.length >= 8 && /\d/.test(value) && /[a-z]/.test(value) && /[A-Z!@#$%^&*]/.test(value);
}
