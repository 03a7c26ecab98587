import * as z from 'zod';
import type { Check } from '../../../ports/forge.ts';
import type { Client } from '../../http/client.ts';
import { paragraphs, Words } from '../answers.ts';
import { readWorkflowRuns, stateOf } from '../workflow-runs.ts';
import { readCheckRuns, readJobs } from './check-runs.ts';

const Annotations = z.array(z.object({ path: Words, start_line: z.number().nullish(), message: Words }));
const LOG_TIMESTAMP = /^\d{4}-\d\d-\d\dT[\d:.]+Z /gm;

/** An Actions job has the id of its check run. Other apps' runs have no log, and logs expire. */
async function logOf(client: Client, root: string, jobId: number): Promise<string> {
  const log = await client.unlessRefused(`${root}/actions/jobs/${jobId}/logs`, (path) => client.log(path));
  return log?.replace(LOG_TIMESTAMP, '') ?? '';
}

async function workflowOutput(client: Client, root: string, commit: string, id: number): Promise<string> {
  const run = (await readWorkflowRuns(client, root, commit))?.find((one) => one.id === id);
  if (!run) return 'A workflow run failed. To see which and why, give the token "Actions: read".';
  const failed = (await readJobs(client, root, id))?.find((job) => stateOf(job) === 'failed');
  if (failed) return logOf(client, root, failed.id);
  return `The run of ${run.path || run.name} ended as ${run.conclusion}, with no failed job. Its page says why.`;
}

export async function checkRunOutput(
  client: Client,
  root: string,
  commit: string,
  check: Check,
): Promise<string> {
  const [kind, digits] = check.id.split(':');
  const id = Number(digits);
  if (kind === 'workflow') return workflowOutput(client, root, commit, id);
  if (kind !== 'run') return kind === 'job' ? logOf(client, root, id) : '';

  const { output } = (await readCheckRuns(client, root, commit))?.find((run) => run.id === id) ?? {};
  const annotations = await client.listOrNull(`${root}/check-runs/${id}/annotations`, Annotations);
  const lines = annotations?.map(({ path, start_line, message }) => `${path}:${start_line ?? 1}: ${message}`);
  const log = await logOf(client, root, id);
  return paragraphs(log, output?.title, output?.summary, output?.text, lines?.join('\n'));
}
