import * as z from 'zod';
import { ServiceError } from '../../../basics/errors.ts';
import { listOf } from '../../../basics/json.ts';
import type { GiteaConfig } from '../../../config/forge.ts';
import type { Forge } from '../../../ports/forge.ts';
import type { Client } from '../../http/client.ts';
import type { ForgeDeps } from '../deps.ts';
import { readAccess, writeAccess } from '../diagnoses.ts';
import { gitHubStyleApi, OnePull, RepositoryFacts } from '../github-style.ts';
import type { RepositoryApi } from '../hosted-repository.ts';
import { tokenForge } from '../token-forge.ts';
import { withWorkflowRuns } from './checks.ts';
import { giteaConversation } from './conversation.ts';
import { giteaPulls } from './pulls.ts';

const Labels = listOf(z.object({ name: z.string() }));

function giteaApi(client: Client, name: string, site: URL): RepositoryApi {
  const root = `/repos/${name}`;
  const shared = gitHubStyleApi(client, root);
  return {
    ...shared,
    ...giteaPulls(client, name),
    // Gitea Actions link to their jobs by path alone.
    checksOn: async (commit) =>
      (await withWorkflowRuns(client, root, commit, await shared.checksOn(commit))).map((check) =>
        check.url?.startsWith('/') ? { ...check, url: site.origin + check.url } : check,
      ),
    ...giteaConversation(client, root),
    open: ({ branch, base, title, body, isDraft }) =>
      client.write(
        'POST',
        `${root}/pulls`,
        { head: branch, base, title: isDraft ? `WIP: ${title}` : title, body },
        OnePull,
      ),
    async addLabel(number, label) {
      const labels = await client.write(
        'POST',
        `${root}/issues/${number}/labels`,
        { labels: [label] },
        Labels,
      );
      // Gitea passes over a name that it does not know.
      if (!labels.some((one) => one.name === label))
        throw new ServiceError('forge', 'permanent', 'The repository has no label of that name.');
    },
    async diagnose() {
      const { archived, permissions } = await client.get(root, RepositoryFacts);
      return [
        writeAccess(name, !archived && permissions?.push),
        readAccess(
          name,
          'pull requests',
          // Gitea answers the same when they are turned off.
          "the write:repository scope, and turn on pull requests in the repository's settings",
          await client.mayRead(`${root}/pulls`),
        ),
        readAccess(
          name,
          'comments',
          'the write:issue scope',
          await client.mayRead(`${root}/issues/comments`),
        ),
      ];
    },
  };
}

export function createGiteaForge({ url, token, bots }: GiteaConfig, deps: ForgeDeps): Forge {
  const address = url.replace(/\/api\/v1$/, '');
  const site = new URL(address);
  return tokenForge(
    {
      name: 'Gitea',
      site,
      baseUrl: `${address}/api/v1`,
      pageSize: ['limit', 50],
      nestsGroups: false,
      rendersHtml: true,
      bots,
      authorization: `token ${token}`,
      gitLogin: { username: 'oauth2', password: token },
      api: (client, name) => giteaApi(client, name, site),
    },
    deps,
  );
}
