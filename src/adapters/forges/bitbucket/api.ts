import { LRUCache } from 'lru-cache';
import * as z from 'zod';
import { ServiceError } from '../../../basics/errors.ts';
import { pass, warning, type Diagnosis } from '../../../ports/diagnosis.ts';
import type { PullRequest } from '../../../ports/forge.ts';
import type { Client } from '../../http/client.ts';
import { HttpFault } from '../../http/faults.ts';
import { revisionOf } from '../answers.ts';
import { readAccess, writeAccess } from '../diagnoses.ts';
import type { RepositoryApi } from '../hosted-repository.ts';
import { pageOf, Pull, User } from './answers.ts';
import { bitbucketConversation, permissionsPath } from './conversation.ts';
import { bitbucketStatuses } from './statuses.ts';

const Pulls = pageOf(Pull);
const Commit = z.object({ hash: z.string() });
const EVERY_STATE = ['OPEN', 'MERGED', 'DECLINED', 'SUPERSEDED'];

async function diagnose(client: Client, name: string): Promise<Diagnosis[]> {
  const root = `/repositories/${name}`;
  await client.get(root, z.object({}));
  const subject = `${name}: reviewers' access`;
  return [
    writeAccess(name, undefined),
    readAccess(name, 'pull requests', '"Pull requests: Write"', await client.mayRead(`${root}/pullrequests`)),
    (await client.mayRead(permissionsPath(name)))
      ? pass(subject, 'The token can look up who has write access.')
      : warning(
          subject,
          'The token cannot look up who has write access, so only comments from listed reviewers count.',
          "Add reviewers to each pull request, or use an admin's token.",
        ),
  ];
}

async function memberNamed(client: Client, name: string, nickname: string): Promise<string> {
  const members = await client.list(
    `/workspaces/${name.replace(/\/.*/, '')}/members`,
    pageOf(z.object({ user: User })),
  );
  const [member, namesake] = members.filter(({ user }) => user.nickname === nickname);
  if (member && !namesake) return member.user.uuid;
  throw new ServiceError(
    'forge',
    'permanent',
    "No one member of the workspace has that nickname. Give the account's {uuid}.",
  );
}

/** Bitbucket's own page adds them, and its API does not. It refuses the author as one. */
async function defaultReviewers(client: Client, root: string): Promise<{ uuid: string }[]> {
  const listed = await client.listOrNull(
    `${root}/effective-default-reviewers`,
    pageOf(z.object({ user: User })),
  );
  const author = listed?.length ? await client.getOrNull('/user', User) : null;
  return (listed ?? []).flatMap(({ user: { uuid } }) => (uuid === author?.uuid ? [] : { uuid }));
}

export function bitbucketApi(client: Client, name: string, site: URL): RepositoryApi {
  const root = `/repositories/${name}`;
  const pulls = `${root}/pullrequests`;
  const fullHashes = new LRUCache<string, string>({ max: 1000 });

  // A pull request gives only twelve characters of its head.
  async function headOf({ source, state }: Pull): Promise<string> {
    const short = source.commit?.hash ?? '';
    if (short === '' || short.length >= 40) return short;
    const read = async (path: string): Promise<string> => (await client.get(path, Commit)).hash;
    const path = `${root}/commit/${short}`;
    // The commits of a pull request that ended long ago may be gone.
    const full =
      fullHashes.get(short) ?? (await (state === 'OPEN' ? read(path) : client.unlessRefused(path, read)));
    if (full !== null) fullHashes.set(short, full);
    return full ?? short;
  }

  async function present(pull: Pull): Promise<PullRequest> {
    const { id: number, title, description: body, links } = pull;
    const ended = pull.state === 'MERGED' ? 'merged' : 'closed';
    const state = pull.state === 'OPEN' ? 'open' : ended;
    const revision = revisionOf(pull.updated_on, pull.comment_count);
    return { number, url: links.html.href, state, head: await headOf(pull), title, body, revision };
  }

  function isOwn({ source: { repository }, destination }: Pull): boolean {
    const target = (destination?.repository?.full_name ?? name).toLowerCase();
    return repository !== null && (repository?.full_name.toLowerCase() ?? target) === target;
  }

  return {
    ...bitbucketStatuses(client, root, `${site.origin}/${name}`),
    async pullRequestsFrom(branch) {
      const q = `source.branch.name=${JSON.stringify(branch)}`;
      const listed = await client.list(pulls, Pulls, { q, state: EVERY_STATE });
      return Promise.all(
        listed.filter((pull) => pull.source.branch.name === branch && isOwn(pull)).map(present),
      );
    },
    pullRequest: async (number) => present(await client.get(`${pulls}/${number}`, Pull)),
    async open({ branch, base, title, body, isDraft }) {
      const sides = { source: { branch: { name: branch } }, destination: { branch: { name: base } } };
      const draft = { title, description: body, ...sides, ...(isDraft && { draft: true }) };
      const reviewers = await defaultReviewers(client, root);
      const opened = await client
        .write('POST', pulls, { ...draft, reviewers }, Pull)
        .catch((error: unknown) => {
          // One who has left the workspace must not keep the pull request from opening.
          if (reviewers.length === 0 || !(error instanceof HttpFault && error.status === 400)) throw error;
          return client.write('POST', pulls, draft, Pull);
        });
      return present(opened);
    },
    async edit(number, { title, body }) {
      // An update that leaves out the reviewers removes them.
      const { reviewers } = await client.get(`${pulls}/${number}`, Pull);
      return present(
        await client.write('PUT', `${pulls}/${number}`, { title, description: body, reviewers }, Pull),
      );
    },
    addLabel: () => Promise.reject(new ServiceError('forge', 'permanent', 'Bitbucket has no labels.')),

    async addReviewer(number, wanted) {
      const uuid = wanted.startsWith('{') ? wanted : await memberNamed(client, name, wanted);
      const { title, reviewers } = await client.get(`${pulls}/${number}`, Pull);
      if (reviewers.some((reviewer) => reviewer.uuid === uuid)) return;
      await client.write('PUT', `${pulls}/${number}`, { title, reviewers: [...reviewers, { uuid }] }, Pull);
    },

    ...bitbucketConversation(client, name),
    diagnose: () => diagnose(client, name),
  };
}
