import * as z from 'zod';
import type { ForgeRepository, PullRequest } from '../../../ports/forge.ts';
import type { Client } from '../../http/client.ts';
import { isFromFork, Pull, pullRequestOf } from '../pull-answer.ts';

const Pulls = z.array(Pull);
const Refs = z.array(z.object({ object: z.object({ sha: z.string() }) }));

/** Once a branch is deleted, only the label names it. */
function branchOf({ head }: Pull): string {
  return head.ref.startsWith('refs/pull/') ? head.label : head.ref;
}

/** Gitea cannot list by branch, so the whole list is read once and after that only what is new. */
export function giteaPulls(
  client: Client,
  name: string,
): Pick<ForgeRepository, 'pullRequest' | 'pullRequestsFrom'> {
  const root = `/repos/${name}`;
  const branches = new Map<number, string>();
  let newestSeen = 0;

  // Gitea gives the branch's present tip as the head, even long after the merge.
  async function withTrueHead(pull: Pull): Promise<PullRequest> {
    const seen = pullRequestOf(pull);
    if (seen.state === 'open') return seen;
    const refs = await client.getOrNull(`${root}/git/refs/pull/${pull.number}/head`, Refs);
    return { ...seen, head: refs?.[0]?.object.sha ?? seen.head };
  }

  const pullRequest = async (number: number): Promise<PullRequest> =>
    withTrueHead(await client.get(`${root}/pulls/${number}`, Pull));

  async function pullRequestsFrom(branch: string): Promise<PullRequest[]> {
    const known = newestSeen;
    const listed = await client.list(`${root}/pulls`, Pulls, { state: 'all' }, (page) =>
      page.some(({ number }) => number <= known),
    );
    for (const pull of listed) {
      if (!isFromFork(pull, name)) branches.set(pull.number, branchOf(pull));
      newestSeen = Math.max(newestSeen, pull.number);
    }
    const pulls: PullRequest[] = [];
    for (const [number] of [...branches].filter(([, from]) => from === branch)) {
      const pull =
        listed.find((one) => one.number === number) ??
        // An admin can delete a pull request.
        (await client.getOrNull(`${root}/pulls/${number}`, Pull));
      if (pull !== null) pulls.push(await withTrueHead(pull));
    }
    return pulls;
  }

  return { pullRequest, pullRequestsFrom };
}
