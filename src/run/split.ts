import * as z from 'zod';
import { paragraphs, section } from '../basics/markdown.ts';
import type { Plan } from './plan.ts';

/** One part, as a person approves it. */
export const PlannedPart = z.object({
  summary: z.string(),
  lane: z.string(),
  description: z.string(),
  criteria: z.array(z.string()),
  /** Ids of the parent ticket's criteria that this part covers. */
  covers: z.array(z.string()),
  /** The parts that it comes after, counted from 1. */
  after: z.array(z.number()),
});
export type PlannedPart = z.infer<typeof PlannedPart>;

/** A part that has become a ticket. */
const FiledPart = PlannedPart.pick({ summary: true, lane: true, after: true }).extend({
  id: z.string(),
  key: z.string(),
  url: z.string().nullable(),
});
export type FiledPart = z.infer<typeof FiledPart>;

/** What became of a ticket whose plan was to split it. */
export const Split = z.object({
  /** The plan's. */
  version: z.number(),
  contract: z.string(),
  parts: z.array(FiledPart),
  /** The moves or comments on the ticket that last stopped its parts and set them going, as `actName` gives them. */
  stoppedBy: z.string(),
  resumedBy: z.string(),
});
export type Split = z.infer<typeof Split>;

export function contractOf({ approach, assumptions }: Pick<Plan, 'approach' | 'assumptions'>): string {
  return paragraphs(
    approach.trim(),
    section(
      'Decided:',
      assumptions.map((item) => `${item.question} ${item.default}`),
    ),
  );
}

/** Each part follows those that it comes after, and otherwise keeps its place. Parts in a cycle, or after one, are left out. */
export function inMergeOrder<Part extends { after: number[] }>(parts: Part[]): Part[] {
  const ordered: Part[] = [];
  const isPlaced = (number: number): boolean => ordered.some((part) => part === parts[number - 1]);
  for (;;) {
    const next = parts.find((part) => !ordered.includes(part) && part.after.every(isPlaced));
    if (!next) return ordered;
    ordered.push(next);
  }
}

/** Those that it names as coming before it. */
export function blockersAmong<Part extends { after: number[] }>(parts: Part[], { after }: Part): Part[] {
  return after.flatMap((number) => parts[number - 1] ?? []);
}

/** All that it comes after, also by way of others. */
export function partsBefore<Part extends { after: number[] }>(parts: Part[], part: Part): Part[] {
  const before = new Set(blockersAmong(parts, part));
  for (const earlier of before) for (const other of blockersAmong(parts, earlier)) before.add(other);
  return inMergeOrder(parts).filter((other) => before.has(other));
}
