import { ANY_PREFIX, TOKEN_SHAPES } from './secret-tokens.ts';
import { isCounting, isMasked, isOrdinary, isStandIn, looksChosen, looksRandom } from './secret-values.ts';

export interface SecretMatch {
  kind: string;
  start: number;
  end: number;
  /**
   * `plausible` is what honest tests are full of, and `example` is printed in a vendor's manual. `ordinary` is a known
   * credential that is also an ordinary word or name, and does not stand where a credential would.
   */
  confidence: 'certain' | 'plausible' | 'example' | 'ordinary';
}

/** Anything shorter turns up in ordinary text. */
const SHORTEST_KNOWN = 8;
/** Beside a real host's name, a password needs less length to be taken for a real one. */
const SHORTEST_GENERATED = 10;
const PUBLISHED_EXAMPLE =
  /EXAMPLE|example|[-_](dummy|fake|placeholder|your)|\.SflKxwRJSMeKKF2QT4fwpMeJf36POk6yJV_adQssw5c$/;

// No value holds a quote or a backslash, so replacing one cannot break the string around it.
const ASSIGNMENT =
  /(?<name>(?<!page_?|continuation_?|sync_?)token|secret(?:_key_base)?|pass(?:word|wd|phrase)|[_.]pass|pwd|credentials?|_auth|(?:api|access|secret|private|signing|encryption|account|master|license|auth)[-_ ]?key)(?:\\*["'])?\]?(?:: ?(?:str|string|String))?[ \t]{0,20}(?::=|=>|[:=]|is )[ \t]{0,20}(?<quote>\\*["'`])?(?<value>[^\s"'`\\,;]{8,400})/dgi;
const BARE_VALUE = /^[\w+/=.~!@#$%^*-]+/;
const AUTHORIZATION = /(?:Bearer|Basic|Authorization: token) (?<value>[\w+/.~-]{16,}={0,2})/dg;
const URL_PASSWORD =
  /:\/\/(?<user>[^\s:/@"'`\\]{0,256}):(?<value>[^\s/@"'`\\]{0,256})@(?<host>[\w.-]{1,256})/dg;
const BEFORE_URL_PASSWORD = /:\/\/[^\s:/@]*:$/;
const BEFORE_ASSIGNED_VALUE = /(?:token|secret|pass(?:word|wd|phrase)?|pwd)\\*["']? ?[:=] ?\\*["']?$/i;
const LOCAL_HOST = /^([\w-]+|127\.0\.0\.1|0\.0\.0\.0|(.*\.)?(test|invalid|localhost|example(\.\w+)?))$/;
const KEY_HEADER = /-----BEGIN ?(?:[A-Z0-9]{2,9} )?PRIVATE KEY(?: BLOCK)?-----/g;
const LONGEST_KEY = 16_000;

/**
 * Finds credentials in linear time. `known` values are found in the encodings that requests and logs use. An `ordinary`
 * secret is left out when it lies within a match of `ours`.
 */
export function createSecretFinder(known: string[]): (text: string, ours?: RegExp) => SecretMatch[] {
  const values = known
    .map((value) => value.trim())
    .filter((value) => value.length >= SHORTEST_KNOWN && !'[REDACTED]'.includes(value));
  const spellings = [...new Set(values.flatMap(spellingsOf))];
  const ordinary = new Set(values.filter(isOrdinary));
  return (text, ours) => [
    ...withoutOurs(
      spellings.flatMap((spelling) => occurrences(text, spelling, ordinary.has(spelling))),
      text,
      ours,
    ),
    ...vendorTokens(text),
    ...privateKeys(text),
    ...urlPasswords(text),
    ...assignedValues(text),
    ...authorizations(text),
  ];
}

export function isPublishedExample(token: string): boolean {
  return PUBLISHED_EXAMPLE.test(token);
}

function spellingsOf(value: string): string[] {
  const base64 = Buffer.from(value).toString('base64').replace(/=+$/, '');
  return [value, JSON.stringify(value).slice(1, -1), encodeURIComponent(value), base64];
}

function* occurrencesOf(text: string, value: string): Generator<number> {
  for (let at = text.indexOf(value); at >= 0; at = text.indexOf(value, at + value.length)) yield at;
}

function occurrences(text: string, value: string, isOrdinaryValue: boolean): SecretMatch[] {
  return Array.from(occurrencesOf(text, value), (start) => {
    const isCertain = !isOrdinaryValue || standsAsCredential(text, start, start + value.length);
    return secretAt("one of Lanekeeper's own credentials", start, value, isCertain ? 'certain' : 'ordinary');
  });
}

function standsAsCredential(text: string, start: number, end: number): boolean {
  const before = text.slice(Math.max(0, start - 300), start);
  if (text[end] === '@' && BEFORE_URL_PASSWORD.test(before)) return true;
  return BEFORE_ASSIGNED_VALUE.test(before) && !/^[\w/-]|^\.\w/.test(text.slice(end, end + 2));
}

function withoutOurs(secrets: SecretMatch[], text: string, ours: RegExp | undefined): SecretMatch[] {
  if (!ours || secrets.length === 0) return secrets;
  const rest = text.replace(ours, (match) => '\n'.repeat(match.length));
  return secrets.filter(
    ({ start, end, confidence }) => confidence !== 'ordinary' || /[^\n]/.test(rest.slice(start, end)),
  );
}

function secretAt(
  kind: string,
  start: number,
  value: string,
  confidence: SecretMatch['confidence'] = 'certain',
): SecretMatch {
  return { kind, start, end: start + value.length, confidence };
}

function valueStart(match: RegExpExecArray): number {
  return match.indices?.groups?.['value']?.[0] ?? match.index;
}

function vendorTokens(text: string): SecretMatch[] {
  if (!ANY_PREFIX.test(text)) return [];
  return TOKEN_SHAPES.flatMap(({ kind, pattern }) =>
    [...text.matchAll(pattern)].map(({ 0: token, index }) =>
      secretAt(kind, index, token, isMasked(token) || isPublishedExample(token) ? 'example' : 'certain'),
    ),
  );
}

/** A key's lines are found one by one, since diff markers, quotes or log prefixes may stand between them. */
function privateKeys(text: string): SecretMatch[] {
  const headers = [...text.matchAll(KEY_HEADER)];
  return headers.flatMap((header, position) => {
    const start = header.index + header[0].length;
    const rest = text.slice(start, Math.min(headers[position + 1]?.index ?? Infinity, start + LONGEST_KEY));
    const footer = rest.indexOf('-----END');
    const runs = [
      ...(footer < 0 ? rest : rest.slice(0, footer)).matchAll(/\\+[nrt]|([A-Za-z0-9/][A-Za-z0-9+/=]*)/g),
    ].filter((run) => run[1] !== undefined);
    const first = runs.find(
      ([run]) => /^(MI[A-Za-z0-9+/]{10}|b3BlbnNzaC1)/.test(run) || (run.length >= 32 && looksRandom(run)),
    );
    if (first === undefined || first.index > 300) return [];
    const lines = runs.filter(
      (run) =>
        run === first || run[0].length >= 40 || looksRandom(run[0]) || (footer >= 0 && run === runs.at(-1)),
    );
    return [
      secretAt('a private key', header.index, header[0]),
      ...lines.map((run) => secretAt('a private key', start + run.index, run[0])),
    ];
  });
}

function urlPasswords(text: string): SecretMatch[] {
  return [...text.matchAll(URL_PASSWORD)].flatMap((match) => {
    const { user = '', value = '', host = '' } = match.groups ?? {};
    const kind = 'a password in a URL';
    if (/^(x-oauth-basic)?$/.test(value))
      return looksRandom(user) ? [secretAt(kind, match.index + 3, user)] : [];
    if (value.length < 4 || value === user || isStandIn(value)) return [];
    const isLocal = LOCAL_HOST.test(host);
    if (looksRandom(value) || (!isLocal && looksRandom(value, SHORTEST_GENERATED)))
      return [secretAt(kind, valueStart(match), value)];
    return [secretAt(kind, valueStart(match), value, isLocal ? 'example' : 'plausible')];
  });
}

function assignedValues(text: string): SecretMatch[] {
  return [...text.matchAll(ASSIGNMENT)].flatMap((match) => {
    const { name = '', quote, value: written = '' } = match.groups ?? {};
    const value = quote === undefined ? (BARE_VALUE.exec(written)?.[0] ?? '') : written;
    const isCode = quote === undefined && /^[([<]/.test(written.slice(value.length));
    if (isCode || isStandIn(value)) return [];
    const found = (confidence: SecretMatch['confidence']): SecretMatch[] => [
      secretAt('a credential', valueStart(match), value, confidence),
    ];
    if (looksRandom(value))
      return found(isCounting(value) || /^[\da-f]{8}-[\da-f-]{27}$/i.test(value) ? 'plausible' : 'certain');
    const isName =
      quote === undefined &&
      /^[A-Za-z_][\w.]*!?$/.test(value) &&
      /\.|^[A-Za-z_]+\d{0,2}[A-Za-z_]*$/.test(value);
    return /pass|pwd/i.test(name) && looksChosen(value) && !isName ? found('plausible') : [];
  });
}

function authorizations(text: string): SecretMatch[] {
  return [...text.matchAll(AUTHORIZATION)].flatMap((match) => {
    const value = match.groups?.['value'] ?? '';
    if (isStandIn(value) || !looksRandom(value)) return [];
    const isInvented = isCounting(value) || match[0].startsWith('Basic') || value.startsWith('eyJ');
    return [
      secretAt('an authorization header', valueStart(match), value, isInvented ? 'plausible' : 'certain'),
    ];
  });
}
