import { parse, stringify } from 'yaml';
import * as z from 'zod';
import { toDotPath } from 'zod/v4/core';
import type { Reading } from '../agents/answer.ts';
import { messageOf } from '../basics/errors.ts';

export const Format = z.literal(1, 'must be 1. A higher number needs a newer Lanekeeper');

/** The body is the field `text`. */
export function readPage<T>(source: string, schema: z.ZodType<T>): Reading<T> {
  const page = source.replace(/^\uFEFF/, '').replaceAll('\r\n', '\n');
  const [, head, body = ''] = /^\s*---[ \t]*\n([^]*?)\n---[ \t]*(?:\n([^]*))?$/.exec(page) ?? [];
  if (head === undefined)
    return { kind: 'broken', problem: 'it must begin with front matter between two --- lines' };
  try {
    const parsed = schema.safeParse({ ...parse(head, { logLevel: 'error' }), text: body.trim() });
    return parsed.success
      ? { kind: 'ok', answer: parsed.data }
      : { kind: 'broken', problem: problemsIn(parsed.error) };
  } catch (error) {
    return { kind: 'broken', problem: `its front matter is not YAML: ${messageOf(error).split('\n')[0]}` };
  }
}

export function problemsIn({ issues }: z.ZodError): string {
  return issues.map(({ path, message }) => `${toDotPath(path)} ${message}`.trim()).join('; ');
}

export function writePage({ text, ...fields }: { text: string; [field: string]: unknown }): string {
  const given = Object.entries(fields).filter(([, value]) => !Array.isArray(value) || value.length > 0);
  return `---\n${stringify(Object.fromEntries(given), { lineWidth: 0 })}---\n\n${text}\n`;
}
