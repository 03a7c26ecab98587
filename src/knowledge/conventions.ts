import type { Lane } from '../config/schema.ts';
import type { History } from '../ports/repository.ts';
import type { Document } from '../ports/tracker.ts';
import type { Context } from '../steps/support/context.ts';
import { filesAt, hasKnowledge } from './files.ts';
import type { Audience } from './learned/change.ts';
import { activeChanges } from './learned/folder.ts';
import { lessonsFor } from './learned/lessons.ts';

export interface Reader {
  context: Pick<Context, 'ticket' | 'run' | 'learnedDir'>;
  audience: Audience;
  /** The paths or globs that the change is about, as far as they are known. */
  paths: string[];
}

/**
 * Read from the base, so that a change cannot rewrite the rules that it is judged by. A reader also gets the
 * knowledge that bears on its ticket, and what has been learned for its kind of agent.
 */
export async function conventionsAt(history: History, base: string, reader?: Reader): Promise<Document[]> {
  const documents = await history.read(base, ['AGENTS.md', 'CLAUDE.md']);
  const written = documents.filter(
    ({ text }, index) => documents.findIndex((other) => other.text === text) === index,
  );
  if (!reader) return written;

  const { context, audience, paths } = reader;
  const { ticket, run, learnedDir } = context;
  const files = await filesAt(history, base);
  const topic = { paths, text: `${ticket.summary}\n${ticket.description}` };
  const known = hasKnowledge(files)
    ? await (await import('./briefing.ts')).knowledgeFor(files, topic, audience === 'writer')
    : [];
  return [...written, ...known, ...lessonsFor(await activeChanges(learnedDir, run.lane), audience)];
}

export function commandsOf({ commands }: Lane): Record<string, string> {
  return Object.fromEntries(
    Object.entries(commands).flatMap(([name, line]) => (line === undefined ? [] : [[name, line]])),
  );
}
