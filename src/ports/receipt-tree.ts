import * as z from 'zod';

/** A writer's receipt names the tree that it left. */
export function treeIn(receipt: unknown): string | null {
  return z.object({ tree: z.string() }).safeParse(receipt).data?.tree ?? null;
}
