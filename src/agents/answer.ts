import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';
import { toDotPath } from 'zod/v4/core';

export type Reading<T> = { kind: 'ok'; answer: T } | { kind: 'broken'; problem: string };

/** A stretch of text that opens like a JSON object. */
interface Span {
  start: number;
  end: number;
  /** `abandoned` turned into prose before it closed; `cut` ran into the end of the text. */
  state: 'closed' | 'abandoned' | 'cut';
  repeatsKey: boolean;
}

const BETWEEN_STRINGS = /[\s\d[\],.+\-Eaeflnrstu]/;
const PROBLEMS_SHOWN = 5;

/**
 * Finds the one answer in an agent's output, which may be bare, fenced or wrapped in prose. Whatever uses one of
 * the schema's keys is an attempt at an answer, and all attempts must be valid and agree.
 */
export function readAnswer<T>(text: string, schema: z.ZodType<T>): Reading<T> {
  const keys = Object.keys(answerSchemaOf(schema).properties ?? {}).join('|');
  const answerKey = new RegExp(`\\{\\s*["']?(?:${keys})["']?\\s*:|,\\s*["'](?:${keys})["']\\s*:`);
  const answers: T[] = [];
  const prose: string[] = [];
  let proseStart = 0;

  for (const span of spansIn(text)) {
    if (span.state === 'cut') return broken('The JSON is cut short.');
    const source = text.slice(span.start, span.end);
    if (span.state === 'abandoned' || !answerKey.test(source)) continue;
    if (span.repeatsKey) return broken('The JSON gives the same key twice.');
    const reading = validate(source, schema);
    if (reading.kind === 'broken') return reading;
    answers.push(reading.answer);
    prose.push(text.slice(proseStart, span.start));
    proseStart = span.end;
  }

  if ([...prose, text.slice(proseStart)].some((piece) => answerKey.test(piece))) {
    return broken('The output holds an answer that is not valid JSON.');
  }
  const [answer] = answers;
  if (answer === undefined) return broken('The output holds no JSON answer of the required shape.');
  if (answers.some((other) => !isDeepStrictEqual(other, answer))) {
    return broken('The output holds two different answers.');
  }
  return { kind: 'ok', answer };
}

/** The JSON object that ends the output, fenced or not; else null. */
export function finalJson(text: string): unknown {
  const last = [...spansIn(text)].at(-1);
  if (last?.state !== 'closed' || /[^\s`~]/.test(text.slice(last.end))) return null;
  return parseJson(text.slice(last.start, last.end));
}

/**
 * The JSON Schema of what a model may write. Optional keys stay optional, because a CLI that validates locally would
 * refuse an answer without them; an adapter whose provider wants every key required tightens it.
 */
export function answerSchemaOf(schema: z.ZodType): z.core.JSONSchema.BaseSchema {
  const { $schema: _dialect, ...jsonSchema } = z.toJSONSchema(schema, {
    io: 'input',
    target: 'draft-07',
    unrepresentable: 'any',
    override: (node) => delete node.jsonSchema.default,
  });
  return jsonSchema;
}

function broken(problem: string): Reading<never> {
  return { kind: 'broken', problem };
}

function validate<T>(source: string, schema: z.ZodType<T>): Reading<T> {
  const value = parseJson(source);
  if (value === null) return broken('The output holds an answer that is not valid JSON.');
  const parsed = schema.safeParse(value);
  if (parsed.success) return { kind: 'ok', answer: parsed.data };
  const problems = parsed.error.issues
    .slice(0, PROBLEMS_SHOWN)
    .map(({ path, message }) => `${toDotPath(path)} ${message}`.trim());
  return broken(`The answer does not fit the required shape: ${problems.join('; ')}.`);
}

function parseJson(source: string): unknown {
  try {
    return JSON.parse(source);
  } catch {
    return null;
  }
}

/** Each search goes on where the last span ended, so the time is linear and an inner object never stands alone. */
function* spansIn(text: string): Generator<Span> {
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
      const key = lastString.includes('\\') ? parseJson(lastString) : lastString.slice(1, -1);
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
