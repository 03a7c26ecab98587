import type { Check } from '../../../ports/forge.ts';
import type { Client } from '../../http/client.ts';
import { unlessShownByJobs } from '../whole-run.ts';
import { checkOf, readWorkflowRuns, standingRuns } from '../workflow-runs.ts';

/**
 * Gitea Actions name a job's status after its workflow's display name, so two files can overwrite each other's.
 * The runs tell them apart. Gitea 1.25 lists those only for the repository's owner.
 */
export async function withWorkflowRuns(
  client: Client,
  root: string,
  commit: string,
  statuses: Check[],
): Promise<Check[]> {
  const runs = standingRuns((await readWorkflowRuns(client, root, commit)) ?? []);
  // Here `waiting` is for a runner, and not for an approval.
  const wholes = runs.map((run) =>
    checkOf('workflow', {
      ...run,
      status: run.status.replace('waiting', 'queued'),
      name: run.path.replace(/@.*/, ''),
    }),
  );
  return [...statuses, ...wholes.flatMap((whole) => unlessShownByJobs(whole, statuses))];
}
