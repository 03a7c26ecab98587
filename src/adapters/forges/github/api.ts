import * as z from 'zod';
import type { Client } from '../../http/client.ts';
import { gitHubStyleApi, OnePull } from '../github-style.ts';
import type { RepositoryApi } from '../hosted-repository.ts';
import { isFromFork, Pull, pullRequestOf } from '../pull-answer.ts';
import { GitHubApp } from './app.ts';
import { checkRunOutput } from './check-output.ts';
import { checkRunsOn } from './check-runs.ts';
import { gitHubConversation } from './conversation.ts';
import { diagnose } from './diagnose.ts';
import type { Limits } from './limits.ts';

const Pulls = z.array(Pull);
const User = z.object({ login: z.string() });

export function gitHubApi(
  client: Client,
  name: string,
  limits: Limits,
  app: GitHubApp | null,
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
    open: ({ branch, base, title, body, isDraft }) =>
      client.write(
        'POST',
        `${root}/pulls`,
        { head: branch, base, title, body, ...(isDraft && { draft: true }) },
        OnePull,
      ),
    async addLabel(number, label) {
      await client.write('POST', `${root}/issues/${number}/labels`, { labels: [label] }, z.unknown());
    },
    ...gitHubConversation(client, following, root),
    ownAccount: async () => (app ? app.login() : ((await client.getOrNull('/user', User))?.login ?? null)),
    diagnose: () =>
      diagnose(client, name, app ? async () => (await app.accessTo(name)).permissions : undefined),
  };
}
