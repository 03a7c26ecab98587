import * as z from 'zod';
import { ServiceError } from '../../../basics/errors.ts';
import { listOf } from '../../../basics/json.ts';
import type { PullRequest } from '../../../ports/forge.ts';
import type { Client } from '../../http/client.ts';
import { revisionOf, Words } from '../answers.ts';
import { readAccess, writeAccess } from '../diagnoses.ts';
import type { RepositoryApi } from '../hosted-repository.ts';
import { DEVELOPER, gitLabConversation } from './conversation.ts';
import { gitLabStatuses } from './statuses.ts';

const MergeRequest = z.object({
  iid: z.int(),
  web_url: z.string(),
  state: z.string(),
  title: Words,
  description: Words,
  sha: Words,
  source_branch: z.string(),
  updated_at: Words,
  user_notes_count: z.number().nullish(),
  reviewers: listOf(z.object({ id: z.number() })),
  source_project_id: z.number().nullish(),
  target_project_id: z.number().nullish(),
});
type MergeRequest = z.infer<typeof MergeRequest>;

const MergeRequests = z.array(MergeRequest);
const Users = z.array(z.object({ id: z.number() }));
const Branch = z.object({ commit: z.object({ id: z.string() }) });
const Level = z.object({ access_level: z.number() }).nullish();
const Project = z.object({
  archived: z.boolean().default(false),
  permissions: z.object({ project_access: Level, group_access: Level }).optional(),
});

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
    return {
      number,
      url,
      state,
      head,
      title,
      body,
      revision: revisionOf(request.updated_at, request.user_notes_count),
    };
  }

  return {
    ...gitLabStatuses(client, root),
    ...gitLabConversation(client, root),
    async pullRequestsFrom(branch) {
      const listed = await client.list(requests, MergeRequests, { source_branch: branch, state: 'all' });
      const own = listed.filter(
        (one) => one.source_branch === branch && one.source_project_id === one.target_project_id,
      );
      return Promise.all(own.map(present));
    },
    pullRequest: async (number) => present(await client.get(`${requests}/${number}`, MergeRequest)),
    async open({ branch, base, title, body, isDraft }) {
      const draft = {
        source_branch: branch,
        target_branch: base,
        title: isDraft ? `Draft: ${title}` : title,
        description: body,
      };
      return present(await client.write('POST', requests, draft, MergeRequest));
    },
    edit: async (number, { title, body }) =>
      present(await client.write('PUT', `${requests}/${number}`, { title, description: body }, MergeRequest)),
    async addLabel(number, label) {
      await client.write('PUT', `${requests}/${number}`, { add_labels: label }, MergeRequest);
    },

    async addReviewer(number, username) {
      const [user] = await client.get('/users', Users, { username });
      if (!user) throw new ServiceError('forge', 'permanent', 'GitLab has no user of that name.');
      const { reviewers } = await client.get(`${requests}/${number}`, MergeRequest);
      const reviewer_ids = [...new Set([...reviewers, user].map(({ id }) => id))];
      await client.write('PUT', `${requests}/${number}`, { reviewer_ids }, MergeRequest);
    },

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
