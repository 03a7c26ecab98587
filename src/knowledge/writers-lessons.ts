import * as z from 'zod';
import { finalJson } from '../basics/json-in-text.ts';
import type { Document } from '../run/ticket.ts';
import { PatternExample } from './write-backs.ts';

/** The artefact in which they wait for the write-back. */
export const LESSONS = 'writer-answer.json';

const listOf = <T>(item: z.ZodType<T>): z.ZodType<T[]> =>
  z
    .array(z.unknown())
    .catch([])
    .transform((items) => items.flatMap((one) => item.safeParse(one).data ?? []));

/** The writer may print anything, so an entry that is not as described is passed over. */
export const Learned = z
  .object({
    holds: listOf(z.string().transform((id) => id.trim().replace(/^kb:/, ''))),
    patterns: listOf(PatternExample),
  })
  .catch({ holds: [], patterns: [] });

/** A writer that is called again need not repeat what it, or the winner of a race, has said of the same work. */
export function withLessons(earlier: string | null, answer: unknown): Document {
  const [before, now] = [Learned.parse(finalJson(earlier ?? '')), Learned.parse(answer)];
  const lessons = {
    holds: [...new Set([...before.holds, ...now.holds])],
    patterns: [...before.patterns, ...now.patterns],
  };
  return { name: LESSONS, text: JSON.stringify(lessons) };
}
