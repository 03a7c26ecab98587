import { ServiceError } from '../../../basics/errors.ts';
import { GATE_STATUS } from '../../../ports/forge.ts';
import type { Client } from '../../http/client.ts';
import { HttpFault } from '../../http/faults.ts';
import { latestBy, paragraphs } from '../answers.ts';
import type { RepositoryApi } from '../hosted-repository.ts';
import { checksOf, Pipelines, Statuses, type Status } from './checks.ts';

const GATE_STATES = { success: 'success', pending: 'pending', failure: 'failed' };

export function gitLabStatuses(
  client: Client,
  root: string,
): Pick<RepositoryApi, 'checksOn' | 'checkOutput' | 'hasGateStatus' | 'postGateStatus'> {
  const statuses = (commit: string): Promise<Status[]> =>
    client.list(`${root}/repository/commits/${commit}/statuses`, Statuses);

  return {
    async checksOn(commit) {
      const pipelines = await client.listOrNull(`${root}/pipelines`, Pipelines, { sha: commit });
      return checksOf(await statuses(commit), pipelines ?? []);
    },
    async checkOutput(commit, { id }) {
      if (id.startsWith('pipeline:')) return 'The pipeline failed with no failed job. Its page says why.';
      const log = await client.unlessRefused(`${root}/jobs/${id}/trace`, (path) => client.log(path));
      const status = (await statuses(commit)).find((one) => String(one.id) === id);
      return paragraphs(log, status?.description);
    },
    async hasGateStatus(commit, { state, description }) {
      const gate = latestBy(await statuses(commit), ({ name }) => name).find(
        ({ name }) => name === GATE_STATUS,
      );
      // GitLab refuses to go from pending to pending, even for a new description.
      return gate?.status === GATE_STATES[state] && (state === 'pending' || gate.description === description);
    },
    async postGateStatus(commit, { state, description }) {
      const status = { name: GATE_STATUS, state: GATE_STATES[state], description };
      await client.post(`${root}/statuses/${commit}`, status).catch((error: unknown) => {
        // Another status is being written to the same commit.
        const busy = error instanceof HttpFault && error.status === 409;
        throw busy ? new ServiceError('forge', 'transient', error.message) : error;
      });
    },
  };
}
