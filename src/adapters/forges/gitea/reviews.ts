import * as z from 'zod';
import type { ChangeRequest } from '../../../ports/forge.ts';
import type { Client } from '../../http/client.ts';
import { listOf } from '../../../basics/json.ts';
import { paragraphs, Words } from '../answers.ts';
import { permitsWriting } from '../github-style.ts';
import { standingReviews, type Review } from '../standing-reviews.ts';
import { isOurs } from '../text.ts';

const User = z.object({ login: z.string() }).nullish();

function stanceOf(state: string, dismissed: boolean): Review['stance'] {
  if (state === 'REQUEST_CHANGES') return dismissed ? 'clears' : 'requests';
  return state === 'APPROVED' ? 'clears' : 'comments';
}

const Reviews = listOf(
  z
    .object({
      id: z.number(),
      user: User,
      state: z.string(),
      body: Words,
      dismissed: z.boolean().default(false),
      official: z.boolean().default(false),
    })
    .transform((review) => ({
      ...review,
      author: review.user?.login ?? '',
      stance: stanceOf(review.state, review.dismissed),
    })),
);

const InlineComments = listOf(
  z.object({
    user: User,
    body: Words,
    path: z.string(),
    // Despite the names these are line numbers, and zero on the side that does not apply.
    position: z.number().nullish(),
    original_position: z.number().nullish(),
    resolver: User,
  }),
);

export async function changeRequests(client: Client, root: string, number: number): Promise<ChangeRequest[]> {
  const path = `${root}/pulls/${number}/reviews`;
  const reviews = (await client.list(path, Reviews)).filter(({ state }) => state !== 'PENDING');
  // Only an admin may ask about permissions. Gitea calls a review official when its author's verdict counts.
  const isWriter = async (login: string): Promise<boolean> =>
    (await permitsWriting(client, root, login)) ??
    reviews.some(({ author, official }) => official && author === login);

  const requests: ChangeRequest[] = [];
  for (const { request, parts } of standingReviews(reviews)) {
    const { id, author } = request;
    if (author === '' || !(await isWriter(author))) continue;
    const comments: ChangeRequest['comments'] = [];
    for (const part of parts) {
      // Other people's replies are filed under the review that they answer.
      for (const comment of await client.get(`${path}/${part.id}/comments`, InlineComments)) {
        const { user, body: text, path: file, position, original_position, resolver } = comment;
        if (!user || resolver || isOurs(text) || (user.login !== author && !(await isWriter(user.login))))
          continue;
        comments.push({ file, line: position || original_position || null, text });
      }
    }
    requests.push({ id: String(id), author, body: paragraphs(...parts.map(({ body }) => body)), comments });
  }
  return requests;
}
