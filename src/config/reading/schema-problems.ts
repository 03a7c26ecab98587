import * as z from 'zod';
import { suggestion } from './nearest.ts';
import type { KeyPath, Problem } from './problems.ts';

type Shape = z.core.JSONSchema.BaseSchema;

const TYPE_NAMES: Readonly<Record<string, string>> = {
  object: 'a mapping of "key: value" lines',
  record: 'a mapping of "key: value" lines',
  array: 'a list, such as [a, b]',
  string: 'text',
  number: 'a number',
  int: 'a whole number',
  boolean: 'true or false',
};

/** Puts zod's issues with `data` into words that give the fix. */
export function explainIssues(schema: z.ZodType, data: unknown, issues: z.core.$ZodIssue[]): Problem[] {
  const root = z.toJSONSchema(schema, { io: 'input', unrepresentable: 'any' });
  return issues.flatMap((issue) => {
    const { path } = issue;
    if (issue.code === 'unrecognized_keys') {
      return issue.keys.map((key) => unknownKey(path, key, shapesAt(root, path), valueAt(data, path)));
    }
    if (valueAt(data, path) === undefined && issue.code !== 'custom') {
      const [shape] = shapesAt(root, path);
      const purpose = shape?.description === undefined ? '' : ` (${shape.description})`;
      return [{ path, text: `is required${purpose}. Add it.` }];
    }
    const text = wording(issue, shapesAt(root, path));
    return [{ path, text: path.length > 0 ? text : `The file ${text}` }];
  });
}

function wording(issue: z.core.$ZodIssue, shapes: Shape[]): string {
  if (issue.code === 'invalid_key') return issue.issues[0]?.message ?? issue.message;
  // zod's own messages start with a capital; those written in a schema continue the sentence.
  if (!/^[A-Z]/.test(issue.message)) return issue.message;
  if (issue.code === 'invalid_type') return `must be ${TYPE_NAMES[issue.expected] ?? issue.expected}`;
  const choices = shapes.flatMap(choicesOf);
  if (choices.length > 0) return `must be one of: ${[...new Set(choices)].join(', ')}`;
  return `is not valid. ${issue.message}`;
}

function unknownKey(parent: KeyPath, key: string, shapes: Shape[], section: unknown): Problem {
  const path = [...parent, key];
  const kinds = shapes.filter((shape) => key in (shape.properties ?? {})).flatMap(kindsOf);
  if (kinds.length > 0) {
    const choice = [...new Set(kinds)].map((kind) => `"kind: ${kind}"`).join(' or ');
    return { path, text: `needs ${choice}. Set the kind, or remove the key.` };
  }
  const kind = valueAt(section, ['kind']);
  const known = shapes
    .filter(
      (shape) => typeof kind !== 'string' || kindsOf(shape).length === 0 || kindsOf(shape).includes(kind),
    )
    .flatMap((shape) => Object.keys(shape.properties ?? {}));
  return { path, text: `is not a known key. ${suggestion(key, [...new Set(known)])}` };
}

function choicesOf(shape: Shape): string[] {
  return (shape.enum ?? (shape.const === undefined ? [] : [shape.const])).map(String);
}

function kindsOf(shape: Shape): string[] {
  return alternatives(shape.properties?.kind).flatMap(choicesOf);
}

/** Every form that the value at `path` may take. */
function shapesAt(root: Shape, path: KeyPath): Shape[] {
  return path.reduce(
    (shapes, key) => shapes.flatMap((shape) => alternatives(childOf(shape, key))),
    alternatives(root),
  );
}

function childOf(shape: Shape, key: PropertyKey): Shape | boolean | undefined {
  if (typeof key === 'number') return Array.isArray(shape.items) ? shape.items[key] : shape.items;
  return shape.properties?.[String(key)] ?? shape.additionalProperties;
}

function alternatives(shape: Shape | boolean | undefined): Shape[] {
  if (typeof shape !== 'object') return [];
  return [shape, ...(shape.oneOf ?? shape.anyOf ?? []).flatMap(alternatives)];
}

function valueAt(data: unknown, path: KeyPath): unknown {
  return path.reduce<unknown>(
    (value, key): unknown =>
      typeof value === 'object' && value !== null ? Reflect.get(value, key) : undefined,
    data,
  );
}
