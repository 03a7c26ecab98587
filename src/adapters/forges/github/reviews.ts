import * as z from 'zod';
import type { ChangeRequest } from '../../../ports/forge.ts';
import type { Client } from '../../http/client.ts';
import { paragraphs, Words } from '../answers.ts';
import { permitsWriting } from '../github-style.ts';
import { standingReviews, type Review } from '../standing-reviews.ts';
import { isOurs } from '../text.ts';

const Authored = z.object({
  id: z.number(),
  // Null for a deleted account.
  user: z.object({ login: z.string() }).nullish(),
  author_association: Words,
  body: Words,
});
type Authored = z.infer<typeof Authored>;

function stanceOf(state: string): Review['stance'] {
  if (state === 'CHANGES_REQUESTED') return 'requests';
  return state === 'APPROVED' || state === 'DISMISSED' ? 'clears' : 'comments';
}

const Reviews = z.array(
  Authored.extend({ state: z.string() }).transform((review) => ({
    ...review,
    author: review.user?.login ?? '',
    stance: stanceOf(review.state),
  })),
);

const InlineComment = Authored.extend({
  pull_request_review_id: z.number().nullish(),
  in_reply_to_id: z.number().nullish(),
  path: z.string(),
  line: z.number().nullish(),
  original_line: z.number().nullish(),
});
type InlineComment = z.infer<typeof InlineComment>;

const InlineComments = z.array(InlineComment);

async function mayWrite(
  client: Client,
  root: string,
  { user, author_association }: Authored,
): Promise<boolean> {
  if (!user) return false;
  const permitted = await permitsWriting(client, root, user.login);
  return permitted ?? ['OWNER', 'MEMBER', 'COLLABORATOR'].includes(author_association);
}

/** The comments of those reviews, and the replies to them. */
function threadsOf(reviews: Review[], comments: InlineComment[]): InlineComment[] {
  const isOwn = ({ pull_request_review_id: reviewId, user }: InlineComment): boolean =>
    reviews.some(({ id, author }) => (reviewId ? id === reviewId : author === user?.login));
  const own = new Set(comments.filter(isOwn).map(({ id }) => id));
  return comments.filter(({ id, in_reply_to_id }) => own.has(id) || own.has(in_reply_to_id ?? id));
}

export async function changeRequests(client: Client, root: string, number: number): Promise<ChangeRequest[]> {
  const reviews = await client.list(`${root}/pulls/${number}/reviews`, Reviews);
  const verdicts = new Map<string | undefined, boolean>();
  const isWriter = async (words: Authored): Promise<boolean> => {
    const verdict = verdicts.get(words.user?.login) ?? (await mayWrite(client, root, words));
    verdicts.set(words.user?.login, verdict);
    return verdict;
  };

  const requests: ChangeRequest[] = [];
  let inline: InlineComment[] | undefined;
  for (const { request, parts } of standingReviews(reviews.filter(({ state }) => state !== 'PENDING'))) {
    if (!(await isWriter(request))) continue;
    inline ??= await client.list(`${root}/pulls/${number}/comments`, InlineComments);
    const comments: ChangeRequest['comments'] = [];
    for (const comment of threadsOf(parts, inline)) {
      if (isOurs(comment.body) || !(await isWriter(comment))) continue;
      comments.push({
        file: comment.path,
        line: comment.line ?? comment.original_line ?? null,
        text: comment.body,
      });
    }
    const body = paragraphs(...parts.map((part) => part.body));
    requests.push({ id: String(request.id), author: request.author, body, comments });
  }
  return requests;
}
