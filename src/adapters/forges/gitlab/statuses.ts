import { ServiceError } from '../../../basics/errors.ts';
import { GATE_STATUS, type HeadOf } from '../../../ports/forge.ts';
import type { Client } from '../../http/client.ts';
import { HttpFault } from '../../http/faults.ts';
import { latestBy, paragraphs } from '../answers.ts';
import type { RepositoryApi } from '../hosted-repository.ts';
import { checksOf, Pipelines, Statuses, type Pipeline, type Status } from './checks.ts';
import { pipelineOf } from './pipeline.ts';

const GATE_STATES = { success: 'success', pending: 'pending', failure: 'failed' };

export function gitLabStatuses(
  client: Client,
  root: string,
): Pick<RepositoryApi, 'checksOn' | 'checkOutput' | 'hasGateStatus' | 'postGateStatus'> {
  const statuses = (commit: string): Promise<Status[]> =>
    client.list(`${root}/repository/commits/${commit}/statuses`, Statuses);

  const deciding = async (commit: string, on?: HeadOf): Promise<Pipeline | null> =>
    on?.number ? pipelineOf(client, root, on.number, commit) : null;

  return {
    async checksOn(commit, on) {
      const pipelines = (await client.listOrNull(`${root}/pipelines`, Pipelines, { sha: commit })) ?? [];
      const own = await deciding(commit, on);
      if (!own || own.sha === commit) return checksOf(await statuses(commit), pipelines);
      return checksOf([...(await statuses(commit)), ...(await statuses(own.sha))], [...pipelines, own]);
    },
    async checkOutput(commit, { id }) {
      if (id.startsWith('pipeline:')) return 'The pipeline failed with no failed job. Its page says why.';
      const log = await client.unlessRefused(`${root}/jobs/${id}/trace`, (path) => client.log(path));
      const status = (await statuses(commit)).find((one) => String(one.id) === id);
      return paragraphs(log, status?.description);
    },
    async hasGateStatus(commit, { state, description }, on) {
      const own = await deciding(commit, on);
      const gates = (await statuses(own?.sha ?? commit)).filter(
        ({ name, pipeline_id }) => name === GATE_STATUS && (!own || pipeline_id === own.id),
      );
      const [gate] = latestBy(gates, ({ name }) => name);
      // GitLab refuses to go from pending to pending, even for a new description.
      return gate?.status === GATE_STATES[state] && (state === 'pending' || gate.description === description);
    },
    async postGateStatus(commit, { state, description }, on) {
      const own = await deciding(commit, on);
      const place = own ? { pipeline_id: own.id, ref: own.ref } : { ref: on?.branch };
      const status = { name: GATE_STATUS, state: GATE_STATES[state], description, ...place };
      await client.post(`${root}/statuses/${own?.sha ?? commit}`, status).catch((error: unknown) => {
        // Another status is being written to the same commit.
        const busy = error instanceof HttpFault && error.status === 409;
        throw busy ? new ServiceError('forge', 'transient', error.message) : error;
      });
    },
  };
}
