import { AnyJson, parseJson } from './json.ts';

/** A stretch of text that opens like a JSON object. */
interface Span {
  start: number;
  end: number;
  /** `abandoned` turned into prose before it closed; `cut` ran into the end of the text. */
  state: 'closed' | 'abandoned' | 'cut';
  repeatsKey: boolean;
}

const BETWEEN_STRINGS = /[\s\d[\],.+\-Eaeflnrstu]/;

/** The JSON object that ends the output, fenced or not; else null. */
export function finalJson(text: string): unknown {
  const last = [...spansIn(text)].at(-1);
  if (last?.state !== 'closed' || /[^\s`~]/.test(text.slice(last.end))) return null;
  return parseJson(AnyJson, text.slice(last.start, last.end)) ?? null;
}

/** Each search goes on where the last span ended, so the time is linear and an inner object never stands alone. */
export function* spansIn(text: string): Generator<Span> {
  const opening = /\{(?<!":\s*\{)\s*"/g;
  for (let match = opening.exec(text); match !== null; match = opening.exec(text)) {
    const span = spanAt(text, match.index);
    yield span;
    opening.lastIndex = span.end;
  }
}

function spanAt(text: string, start: number): Span {
  const openObjects: Set<unknown>[] = [];
  let lastString = '';
  let repeatsKey = false;
  for (let at = start; at < text.length; at += 1) {
    const character = text.charAt(at);
    if (character === '"') {
      const end = endOfString(text, at);
      if (text[end] === '\n') return { start, end, state: 'abandoned', repeatsKey };
      lastString = text.slice(at, end + 1);
      at = end;
    } else if (character === ':') {
      const key = lastString.includes('\\') ? parseJson(AnyJson, lastString) : lastString.slice(1, -1);
      repeatsKey ||= openObjects.at(-1)?.has(key) === true;
      openObjects.at(-1)?.add(key);
      lastString = '';
    } else if (character === '{') {
      openObjects.push(new Set());
    } else if (character === '}') {
      openObjects.pop();
      if (openObjects.length === 0) return { start, end: at + 1, state: 'closed', repeatsKey };
    } else if (!BETWEEN_STRINGS.test(character)) {
      return { start, end: at, state: 'abandoned', repeatsKey };
    }
  }
  return { start, end: text.length, state: 'cut', repeatsKey };
}

/** Where the closing quote is, or the line or text ends without one. */
function endOfString(text: string, opening: number): number {
  let at = opening + 1;
  while (at < text.length && text[at] !== '"' && text[at] !== '\n') at += text[at] === '\\' ? 2 : 1;
  return at;
}
