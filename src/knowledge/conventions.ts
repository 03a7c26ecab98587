import type { BriefPart } from '../ports/brief.ts';
import type { History } from '../ports/repository.ts';
import type { Ticket } from '../run/ticket.ts';
import { filesAt, hasKnowledge } from './files.ts';
import type { Audience, LearnedChange } from './learned/change.ts';
import { lessonsFor } from './learned/lessons.ts';
import { writtenRules } from './written-rules.ts';

export interface Reader {
  ticket: Pick<Ticket, 'summary' | 'description'>;
  learned: () => Promise<LearnedChange[]>;
  audience: Audience;
  /** The paths or globs that the change is about, as far as they are known. */
  paths: string[];
  /** This agent chooses the paths, so it must see every rule that could apply to them. */
  setsScope?: boolean;
}

/**
 * Read from the base, so that a change cannot rewrite the rules that it is judged by. A reader also gets the
 * knowledge that bears on its ticket, and what has been learned for its kind of agent.
 */
export async function conventionsAt(
  history: History,
  base: string,
  { ticket, learned, audience, paths, setsScope = false }: Reader,
): Promise<BriefPart> {
  const files = await filesAt(history, base);
  const topic = { paths, text: `${ticket.summary}\n${ticket.description}` };
  // Before there is a plan, use the files that the ticket names.
  const named = paths.length > 0 ? [] : (topic.text.match(/[\w.-]+(?:\/[\w.-]*\w)+/g) ?? []).slice(0, 50);
  const written = await writtenRules(files, [...paths, ...named]);
  const known = hasKnowledge(files)
    ? await (
        await import('./briefing.ts')
      ).knowledgeFor(
        files,
        { ...topic, paths: [...paths, ...named] },
        { isWriter: audience === 'writer', setsScope },
      )
    : [];
  return { ...written, texts: [...written.texts, ...known, ...lessonsFor(await learned(), audience)] };
}
