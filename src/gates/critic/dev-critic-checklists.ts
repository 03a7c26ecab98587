import type { NamedText } from '../../agents/prompts/data.ts';
import type { Checklist } from '../../agents/prompts/reviewers.ts';
import { bullets } from '../../basics/markdown.ts';
import type { FileChange } from '../../ports/file-change.ts';
import type { History } from '../../ports/repository.ts';
import { matcherOf, touches } from './reach.ts';

/** In a repository of several stacks, only those that the change touches. */
export function checklistsFor(
  all: Checklist[],
  repositoryFiles: string[],
  changes: FileChange[],
): Checklist[] {
  const present = all.filter(({ detect }) => repositoryFiles.some(matcherOf(detect)));
  const touched = present.filter(({ paths }) => touches(changes, paths));
  if (touched.length > 0) return touched;
  return present.length > 0 ? present : all.filter(({ fallback }) => fallback);
}

export function describeChecklists(checklists: Pick<Checklist, 'name' | 'items'>[]): string {
  return checklists.map(({ name, items }) => `## ${name}\n\n${bullets(items)}`).join('\n\n');
}

/** The repository's own `rules/*.md`. */
export async function rulesAt(history: History, base: string): Promise<NamedText[]> {
  const paths = (await history.paths(base)).filter((path) => /^rules\/[^/]+\.md$/.test(path));
  return history.read(base, paths);
}
