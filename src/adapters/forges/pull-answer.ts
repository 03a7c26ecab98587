import * as z from 'zod';
import type { PullRequest } from '../../ports/forge.ts';
import { revisionOf, Words } from './answers.ts';

const Repository = z.object({ full_name: z.string().optional() }).nullish();

/** A pull request as GitHub and Gitea give it. */
export const Pull = z.object({
  number: z.int(),
  html_url: z.string(),
  state: z.string(),
  title: Words,
  body: Words,
  merged: z.boolean().nullish(),
  merged_at: Words,
  updated_at: Words,
  comments: z.number().nullish(),
  review_comments: z.number().nullish(),
  head: z.object({ ref: z.string(), label: Words, sha: z.string(), repo: Repository }),
  base: z.object({ repo: Repository }).optional(),
});
export type Pull = z.infer<typeof Pull>;

export function pullRequestOf(pull: Pull): PullRequest {
  const { number, html_url: url, title, body } = pull;
  const ended = pull.merged === true || pull.merged_at !== '' ? 'merged' : 'closed';
  const revision = revisionOf(pull.updated_at, pull.comments, pull.review_comments);
  return {
    number,
    url,
    state: pull.state === 'open' ? 'open' : ended,
    head: pull.head.sha,
    title,
    body,
    revision,
  };
}

/** Anyone can open a pull request from a fork's branch of the same name. A deleted fork is null. */
export function isFromFork({ head, base }: Pull, name: string): boolean {
  if (head.repo === null) return true;
  const target = base?.repo?.full_name ?? name;
  return (head.repo?.full_name ?? target).toLowerCase() !== target.toLowerCase();
}
