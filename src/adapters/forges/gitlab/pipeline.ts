import * as z from 'zod';
import type { Client } from '../../http/client.ts';
import { Pipeline, Pipelines } from './checks.ts';

const MergeRequest = z.object({ head_pipeline: Pipeline.nullish().catch(null) });
const Commit = z.object({ parent_ids: z.array(z.string()) });

/**
 * The pipeline that decides whether the merge request can be merged, if it is for that head. With merged results it
 * runs on a merge of the head, so nothing that is asked about the head's own id shows it.
 */
export async function pipelineOf(
  client: Client,
  root: string,
  number: number,
  head: string,
): Promise<Pipeline | null> {
  const request = `${root}/merge_requests/${number}`;
  const { head_pipeline: shown } = await client.get(request, MergeRequest);
  // A status that we posted before there was a pipeline has made one of its own.
  const listed =
    shown && shown.source !== 'external'
      ? [shown]
      : await client.getOrNull(`${request}/pipelines`, Pipelines);
  const [newest] = (listed ?? [])
    .filter(({ source }) => source !== 'external')
    .toSorted((a, b) => b.id - a.id);
  if (!newest || newest.sha === head) return newest ?? null;
  if (!/^refs\/merge-requests\/\d+\/(merge|train)$/.test(newest.ref)) return null;
  const merge = await client.getOrNull(`${root}/repository/commits/${newest.sha}`, Commit);
  return merge?.parent_ids.includes(head) ? newest : null;
}
