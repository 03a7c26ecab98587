import * as z from 'zod';
import { oneLine } from '../basics/markdown.ts';
import { anchorFrom, pinned } from './anchors.ts';
import { markdownIn, WRITE_BACKS, type Files } from './files.ts';
import { Format, readPage } from './front-matter.ts';
import { idFor, NodeId, type Node } from './node.ts';

const TICKETS_TO_PROMOTE = 3;
export const EXAMPLES_A_TICKET = 5;

export const PatternExample = z.object({
  text: z.string().transform(oneLine).pipe(z.string().min(10).max(300)),
  anchor: z.string().max(300),
});
export type PatternExample = z.infer<typeof PatternExample>;

/** What one ticket learned. Each has a file of its own, so that parallel tickets never edit the same one. */
export const WriteBack = z.strictObject({
  format: Format,
  ticket: z.string(),
  /** Nodes whose anchored code the ticket changed, and which its writer says still hold. */
  holds: z.array(NodeId).default([]),
  sightings: z.array(PatternExample).max(EXAMPLES_A_TICKET).default([]),
  retrospective: NodeId.optional(),
  text: z.string(),
});
export type WriteBack = z.infer<typeof WriteBack>;

/** A ticket keeps its first key here when it is moved to another project. */
export function writeBackPath({ key, keys }: { key: string; keys: string[] }): string {
  return `${WRITE_BACKS}/${(keys[0] ?? key).replace(/[^\w-]/g, '-')}.md`;
}

export async function writeBackAt(files: Files, path: string): Promise<WriteBack | null> {
  const [page] = await files.read([path]);
  const reading = page && readPage(page.text, WriteBack);
  return reading?.kind === 'ok' ? reading.answer : null;
}

export async function writeBacksIn(files: Files): Promise<WriteBack[]> {
  const readings = (await markdownIn(files, WRITE_BACKS)).map(({ text }) => readPage(text, WriteBack));
  return readings.flatMap((reading) => (reading.kind === 'ok' ? [reading.answer] : []));
}

/** Case and punctuation do not make a different observation. */
export function patternIdOf({ text }: PatternExample): string {
  return idFor('pattern', text.toLowerCase().match(/[\p{L}\p{N}]+/gu));
}

/**
 * The patterns that enough tickets have seen. Besides our own, only `merged` write-backs count, so a pattern
 * reaches the base only when people have merged every example behind it. Its words and anchor come from a merged
 * one too, which makes two tickets that promote it at once write the same file.
 */
export async function promotions(files: Files, merged: WriteBack[], own: WriteBack): Promise<Node[]> {
  const tickets = new Map<string, Set<string>>();
  for (const { ticket, sightings } of [...merged, own])
    for (const id of sightings.map(patternIdOf)) tickets.set(id, new Set(tickets.get(id)).add(ticket));

  const patterns = new Map<string, Node>();
  for (const example of merged.flatMap(({ sightings }) => sightings)) {
    const id = patternIdOf(example);
    if (patterns.has(id) || (tickets.get(id)?.size ?? 0) < TICKETS_TO_PROMOTE) continue;
    const anchors = await pinned(files, [anchorFrom(example.anchor)]);
    if (anchors)
      patterns.set(id, { format: 1, id, type: 'pattern', applies: [], anchors, text: example.text });
  }
  return [...patterns.values()];
}
