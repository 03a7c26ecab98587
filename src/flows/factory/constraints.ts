import { laneIn, repositoryIn } from '../../branches/context.ts';
import { filesAt, hasKnowledge } from '../../knowledge/files.ts';
import { indexOf } from '../../knowledge/node-index.ts';
import type { Context } from '../../steps/support/context.ts';

/** The project's constraints, from the knowledge base on the base branch. None where there is no knowledge base. */
export async function constraintsFor(context: Context): Promise<{ id: string; text: string }[]> {
  const { base } = laneIn(context);
  const repository = await repositoryIn(context);
  const tip = (await repository.fetch([base])).get(base);
  const files = tip === undefined ? null : await filesAt(repository, tip);
  if (!files || !hasKnowledge(files)) return [];
  const { current } = await indexOf(files);
  return current.flatMap(({ node: { id, type, text } }) => (type === 'constraint' ? [{ id, text }] : []));
}
