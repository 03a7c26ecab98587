import type { History } from '../ports/repository.ts';
import { filesAt, hasKnowledge } from './files.ts';
import { indexOf } from './node-index.ts';

/** Every constraint in force at that commit. */
export async function constraintsAt(history: History, base: string): Promise<{ id: string; text: string }[]> {
  const files = await filesAt(history, base);
  if (!hasKnowledge(files)) return [];
  const { current } = await indexOf(files);
  return current.flatMap(({ node: { id, type, text } }) => (type === 'constraint' ? [{ id, text }] : []));
}
