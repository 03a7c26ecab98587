import { isListed } from '../../basics/paths.ts';
import { protectedBy } from '../../basics/protection.ts';
import type { RunContext } from '../../branches/context.ts';
import type { Plan } from '../../run/plan.ts';
import { openRequests } from '../../run/requests.ts';
import type { Run } from '../../run/run.ts';
import { toolsIn, type Context } from './context.ts';

/** Only a person's request widens a plan, and only where that person could have approved a wider one. */
export function mayWiden({ run, config }: RunContext): boolean {
  return config.tracker.approvers === undefined && openRequests(run).some(({ isFromBot }) => !isFromBot);
}

/** The run's widened files, with those of `paths` that a request may add. A glob or a protected path is never one. */
export async function widenedBy(
  context: Context,
  plan: Plan,
  paths: string[],
): Promise<Run['release']['widened']> {
  const { run } = context;
  if (!mayWiden(context)) return run.release.widened;
  const isProtected = protectedBy(await toolsIn(context).protection());
  const added = [...new Set(paths)].filter(
    (path) => !isListed(path, plan.files) && !isProtected(path) && !/[*?]|\/$/.test(path),
  );
  return [
    ...run.release.widened,
    ...added.map((path) => ({ path, request: openRequests(run)[0]?.id ?? '' })),
  ];
}
