import { isDeepStrictEqual } from 'node:util';
import * as z from 'zod';
import { toDotPath } from 'zod/v4/core';
import { spansIn } from '../basics/json-in-text.ts';
import { AnyJson, parseJson } from '../basics/json.ts';

export type Reading<T> = { kind: 'ok'; answer: T } | { kind: 'broken'; problem: string };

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

export function broken(problem: string): Reading<never> {
  return { kind: 'broken', problem };
}

function validate<T>(source: string, schema: z.ZodType<T>): Reading<T> {
  const value = parseJson(AnyJson, source);
  if (value === undefined) return broken('The output holds an answer that is not valid JSON.');
  const parsed = schema.safeParse(value);
  if (parsed.success) return { kind: 'ok', answer: parsed.data };
  const problems = parsed.error.issues
    .slice(0, PROBLEMS_SHOWN)
    .map(({ path, message }) => `${toDotPath(path)} ${message}`.trim());
  return broken(`The answer does not fit the required shape: ${problems.join('; ')}.`);
}

export const TRIES = 3;

/** An unusable answer is asked for again, with the reason, and never guessed at. */
export async function askUntilUsable<T>(
  ask: (problem: string | null) => Promise<Reading<T>>,
): Promise<Reading<T>> {
  let reading = await ask(null);
  for (let tries = 1; tries < TRIES && reading.kind === 'broken'; tries++)
    reading = await ask(reading.problem);
  return reading;
}
