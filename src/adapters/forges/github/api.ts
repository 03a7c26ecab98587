import * as z from 'zod';
import type { Client } from '../../http/client.ts';
import { gitHubStyleApi } from '../github-style.ts';
import type { RepositoryApi } from '../hosted-repository.ts';
import { isFromFork, Pull, pullRequestOf } from '../pull-answer.ts';
import { checkRunOutput } from './check-output.ts';
import { checkRunsOn } from './check-runs.ts';
import { diagnose, type AppPermissions } from './diagnose.ts';
import type { Limits } from './limits.ts';
import { changeRequests } from './reviews.ts';

const Pulls = z.array(Pull);

export function gitHubApi(
  client: Client,
  name: string,
  limits: Limits,
  appPermissions?: AppPermissions,
): RepositoryApi {
  const root = `/repos/${name}`;
  const shared = gitHubStyleApi(client, root);
  const following = client.with({ throttle: limits.following });
  const followed = gitHubStyleApi(following, root);
  return {
    ...shared,
    pullRequest: (number) => followed.pullRequest(number),
    async pullRequestsFrom(branch) {
      const head = name.replace(/\/.*/, ':') + branch;
      const pulls = await client.list(`${root}/pulls`, Pulls, { head, state: 'all' });
      return pulls.filter((pull) => pull.head.ref === branch && !isFromFork(pull, name)).map(pullRequestOf);
    },
    checksOn: async (commit) => [
      ...(await followed.checksOn(commit)),
      ...(await checkRunsOn(following, root, commit)),
    ],
    checkOutput: (commit, check) =>
      check.id.startsWith('status:')
        ? shared.checkOutput(commit, check)
        : checkRunOutput(client, root, commit, check),
    changeRequests: (number) => changeRequests(following, root, number),
    diagnose: () => diagnose(client, name, appPermissions),
  };
}
