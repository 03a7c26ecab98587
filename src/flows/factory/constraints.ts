import { laneIn, repositoryIn } from '../../branches/context.ts';
import { constraintsAt } from '../../knowledge/constraints.ts';
import type { Context } from '../../steps/support/context.ts';

/** The project's constraints, from the knowledge base on the base branch. None where there is no knowledge base. */
export async function constraintsFor(context: Context): Promise<{ id: string; text: string }[]> {
  const { base } = laneIn(context);
  const repository = await repositoryIn(context);
  const tip = (await repository.fetch([base])).get(base);
  return tip === undefined ? [] : constraintsAt(repository, tip);
}
