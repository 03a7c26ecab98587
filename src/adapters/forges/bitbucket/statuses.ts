import * as z from 'zod';
import { GATE_STATUS, type Check } from '../../../ports/forge.ts';
import type { Client } from '../../http/client.ts';
import { latestBy, Link, paragraphs, Time, Words } from '../answers.ts';
import type { RepositoryApi } from '../hosted-repository.ts';
import { pageOf } from './answers.ts';

const Status = z
  .object({
    key: z.string(),
    name: Words,
    refname: Words,
    state: z.string(),
    description: Words,
    url: Link,
    updated_on: Time,
  })
  .transform((status) => ({ ...status, id: status.updated_on }));
type Status = z.infer<typeof Status>;

const Statuses = pageOf(Status);
const Steps = pageOf(
  z.object({ uuid: z.string(), state: z.object({ result: z.object({ name: z.string() }).nullish() }) }),
);
const GATE_STATES = { success: 'SUCCESSFUL', pending: 'INPROGRESS', failure: 'FAILED' };

function stateOf({ state }: Status): Check['state'] {
  if (state === 'SUCCESSFUL') return 'passed';
  return state === 'INPROGRESS' || state === 'STOPPED' ? 'pending' : 'failed';
}

async function failedStepLogs(client: Client, stepsPath: string): Promise<string> {
  const failed = (await client.list(stepsPath, Steps)).filter(({ state }) => state.result?.name === 'FAILED');
  const logs = failed.map(({ uuid }) => client.log(`${stepsPath}${encodeURIComponent(uuid)}/log`));
  return paragraphs(...(await Promise.all(logs)));
}

export function bitbucketStatuses(
  client: Client,
  root: string,
  webUrl: string,
): Pick<RepositoryApi, 'checksOn' | 'checkOutput' | 'hasGateStatus' | 'postGateStatus'> {
  // One key can be reported for two branches that share the commit.
  const statuses = async (commit: string): Promise<Status[]> =>
    latestBy(
      await client.list(`${root}/commit/${commit}/statuses`, Statuses),
      ({ key, refname }) => `${refname} ${key}`,
    );

  return {
    checksOn: async (commit) =>
      (await statuses(commit))
        .filter(({ key }) => key !== GATE_STATUS)
        .map((status) => ({
          id: status.key,
          name: status.name || status.key,
          state: stateOf(status),
          held: status.state === 'STOPPED' ? 'was cancelled' : undefined,
          url: status.url,
        })),
    async checkOutput(commit, { id, state, url }) {
      // Only its link ties a status to a run of Bitbucket Pipelines.
      const run = /\/pipelines\/(?:home#!\/)?results\/(\d+)/.exec(url ?? '')?.[1];
      const logs =
        run &&
        (await client.unlessRefused(`${root}/pipelines/${run}/steps/`, (path) =>
          failedStepLogs(client, path),
        ));
      const status = (await statuses(commit)).find((one) => one.key === id && stateOf(one) === state);
      return paragraphs(logs, status?.description);
    },
    async hasGateStatus(commit, { state, description }, on) {
      const gate = (await statuses(commit)).find(
        ({ key, refname }) => key === GATE_STATUS && refname === (on?.branch ?? refname),
      );
      return gate?.state === GATE_STATES[state] && gate.description === description;
    },
    async postGateStatus(commit, { state, description }, on) {
      // Bitbucket demands a link, and shows the status on a pull request only if it names the branch.
      const url = `${webUrl}/commits/${commit}`;
      const status = {
        key: GATE_STATUS,
        name: GATE_STATUS,
        state: GATE_STATES[state],
        description,
        url,
        refname: on?.branch,
      };
      await client.post(`${root}/commit/${commit}/statuses/build`, status);
    },
  };
}
