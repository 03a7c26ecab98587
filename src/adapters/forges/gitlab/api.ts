import * as z from 'zod';
import type { PullRequest } from '../../../ports/forge.ts';
import type { Client } from '../../http/client.ts';
import { Words } from '../answers.ts';
import { readAccess, writeAccess } from '../diagnoses.ts';
import type { RepositoryApi } from '../hosted-repository.ts';
import { changeRequests, DEVELOPER, notesOn } from './reviews.ts';
import { gitLabStatuses } from './statuses.ts';

const MergeRequest = z.object({
  iid: z.int(),
  web_url: z.string(),
  state: z.string(),
  title: Words,
  description: Words,
  sha: Words,
  source_branch: z.string(),
  source_project_id: z.number().nullish(),
  target_project_id: z.number().nullish(),
});
type MergeRequest = z.infer<typeof MergeRequest>;

const MergeRequests = z.array(MergeRequest);
const Branch = z.object({ commit: z.object({ id: z.string() }) });
const Level = z.object({ access_level: z.number() }).nullish();
const Project = z.object({
  archived: z.boolean().default(false),
  permissions: z.object({ project_access: Level, group_access: Level }).optional(),
});

/** GitLab runs a line such as `/merge` or `/approve` as a command, with our token's rights. */
function escapeQuickActions(markdown: string): string {
  return markdown.replace(/^([ \t]*)(?=\/[\w\r]+(?:\s|$))/gm, '$1\\');
}

export function gitLabApi(client: Client, name: string): RepositoryApi {
  const root = `/projects/${encodeURIComponent(name)}`;
  const requests = `${root}/merge_requests`;

  async function present(request: MergeRequest): Promise<PullRequest> {
    const { iid: number, web_url: url, title, description: body } = request;
    // `locked` is the moment of merging.
    const state = request.state === 'merged' || request.state === 'closed' ? request.state : 'open';
    // A new merge request has no head until GitLab has worked out its diff.
    const branch = `${root}/repository/branches/${encodeURIComponent(request.source_branch)}`;
    const head =
      request.sha === '' && state === 'open' ? (await client.get(branch, Branch)).commit.id : request.sha;
    return { number, url, state, head, title, body };
  }

  return {
    ...gitLabStatuses(client, root),
    escape: escapeQuickActions,
    async pullRequestsFrom(branch) {
      const listed = await client.list(requests, MergeRequests, { source_branch: branch, state: 'all' });
      const own = listed.filter(
        (one) => one.source_branch === branch && one.source_project_id === one.target_project_id,
      );
      return Promise.all(own.map(present));
    },
    pullRequest: async (number) => present(await client.get(`${requests}/${number}`, MergeRequest)),
    async open({ branch, base, title, body }) {
      const draft = { source_branch: branch, target_branch: base, title, description: body };
      return present(await client.write('POST', requests, draft, MergeRequest));
    },
    edit: async (number, { title, body }) =>
      present(await client.write('PUT', `${requests}/${number}`, { title, description: body }, MergeRequest)),
    changeRequests: (number) => changeRequests(client, root, number),
    comments: async (number) => (await notesOn(client, root, number)).map(({ body }) => body),
    postComment: (number, body) => client.post(`${requests}/${number}/notes`, { body }),
    async diagnose() {
      const { archived, permissions } = await client.get(root, Project);
      // Access that comes from a shared group shows in neither place.
      const levels = Object.values(permissions ?? {}).flatMap((access) => access?.access_level ?? []);
      const canWrite = levels.length === 0 ? undefined : Math.max(...levels) >= DEVELOPER;
      return [
        writeAccess(name, !archived && canWrite),
        readAccess(name, 'merge requests', 'the api scope', await client.mayRead(requests)),
      ];
    },
  };
}
