import * as z from 'zod';
import { GATE_STATUS, type Check } from '../../../ports/forge.ts';
import { latestBy, Link, Words } from '../answers.ts';
import { unlessShownByJobs } from '../whole-run.ts';

/** Pipeline jobs and outside statuses come in one list, for all of a commit's pipelines. */
const Status = z.object({
  id: z.number().default(0),
  name: z.string(),
  status: z.string(),
  ref: Words,
  pipeline_id: z.number().nullish(),
  description: Words,
  target_url: Link,
  allow_failure: z.boolean().nullish(),
});
export type Status = z.infer<typeof Status>;
export const Statuses = z.array(Status);

export const Pipeline = z.object({
  id: z.number(),
  sha: Words,
  status: z.string(),
  ref: Words,
  source: Words,
  web_url: Link,
});
export type Pipeline = z.infer<typeof Pipeline>;
export const Pipelines = z.array(Pipeline);

function standingOf({
  status,
  allow_failure: optional,
}: Pick<Status, 'status' | 'allow_failure'>): Pick<Check, 'state' | 'held'> {
  if (status === 'success') return { state: 'passed' };
  if (status === 'skipped' || (optional && ['failed', 'canceled', 'manual'].includes(status)))
    return { state: 'skipped' };
  if (status === 'failed') return { state: 'failed' };
  if (status === 'canceled') return { state: 'pending', held: 'was cancelled' };
  return status === 'manual' ? { state: 'pending', held: 'waits for approval' } : { state: 'pending' };
}

function checkOf(status: Status): Check {
  return { id: String(status.id), name: status.name, ...standingOf(status), url: status.target_url };
}

/** Pipelines with the same answer are runs of the same thing. */
function triggerOf({ id, source, ref }: Pipeline): string {
  return source === '' ? String(id) : `${source} ${ref}`;
}

/** A job is replaced only by a newer one of its name, in a pipeline with the same source and ref. */
export function checksOf(statuses: Status[], pipelines: Pipeline[]): Check[] {
  const triggers = new Map(pipelines.map((pipeline) => [pipeline.id, triggerOf(pipeline)]));
  const standing = latestBy(statuses, ({ pipeline_id: id, ref, name }) =>
    JSON.stringify([triggers.get(id ?? NaN) ?? id, ref, name]),
  );
  const wholes = latestBy(pipelines, triggerOf).flatMap((pipeline) => {
    const { id, web_url: url } = pipeline;
    // Our gate is among them: GitLab adds it to a pipeline, which is then unfinished while the gate is pending.
    const jobs = statuses.filter(({ pipeline_id }) => (pipeline_id ?? id) === id).map(checkOf);
    return unlessShownByJobs(
      { id: `pipeline:${id}`, name: `pipeline ${id}`, ...standingOf(pipeline), url },
      jobs,
    );
  });
  return [...standing.filter(({ name }) => name !== GATE_STATUS).map(checkOf), ...wholes];
}
