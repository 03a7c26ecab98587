import type { History } from '../ports/repository.ts';
import type { Document, Ticket } from '../run/ticket.ts';
import { filesAt, hasKnowledge } from './files.ts';
import type { Audience, LearnedChange } from './learned/change.ts';
import { lessonsFor } from './learned/lessons.ts';

export interface Reader {
  ticket: Pick<Ticket, 'summary' | 'description'>;
  learned: () => Promise<LearnedChange[]>;
  audience: Audience;
  /** The paths or globs that the change is about, as far as they are known. */
  paths: string[];
}

/**
 * Read from the base, so that a change cannot rewrite the rules that it is judged by. A reader also gets the
 * knowledge that bears on its ticket, and what has been learned for its kind of agent.
 */
export async function conventionsAt(
  history: History,
  base: string,
  { ticket, learned, audience, paths }: Reader,
): Promise<Document[]> {
  const documents = await history.read(base, ['AGENTS.md', 'CLAUDE.md']);
  const written = documents.filter(
    ({ text }, index) => documents.findIndex((other) => other.text === text) === index,
  );

  const files = await filesAt(history, base);
  const topic = { paths, text: `${ticket.summary}\n${ticket.description}` };
  const known = hasKnowledge(files)
    ? await (await import('./briefing.ts')).knowledgeFor(files, topic, audience === 'writer')
    : [];
  return [...written, ...known, ...lessonsFor(await learned(), audience)];
}
