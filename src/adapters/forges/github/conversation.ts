import * as z from 'zod';
import { Client } from '../../http/client.ts';
import { Time, Words } from '../answers.ts';
import { IN_MAIN_CONVERSATION, type ConversationApi, type Posted } from '../conversation.ts';
import { permitsWriting } from '../github-style.ts';
import { standingOf, type Review } from '../standing-reviews.ts';

const Authored = z.object({
  id: z.number(),
  // Null for a deleted account.
  user: z.object({ login: z.string(), type: Words }).nullish(),
  author_association: Words,
  body: Words,
  created_at: Time,
});
type Authored = z.infer<typeof Authored>;

const STANCES: Record<string, Review['stance']> = {
  CHANGES_REQUESTED: 'requests',
  APPROVED: 'approves',
  DISMISSED: 'dismissed',
};

const Reviews = z.array(
  Authored.extend({ state: z.string(), submitted_at: Time }).transform((review) => ({
    ...review,
    author: review.user?.login ?? '',
    stance: STANCES[review.state] ?? 'comments',
  })),
);

const LineComments = z.array(
  Authored.extend({
    pull_request_review_id: z.number().nullish(),
    in_reply_to_id: z.number().nullish(),
    path: z.string(),
    line: z.number().nullish(),
    original_line: z.number().nullish(),
  }),
);

/** Reading goes through `following`, which has its own share of the rate limit. */
export function gitHubConversation(
  client: Client,
  following: Client,
  root: string,
): Omit<ConversationApi, 'ownAccount'> {
  function posted(
    { user, author_association, body, created_at }: Authored,
    id: string,
    more: Partial<Posted>,
  ): Posted[] {
    if (!user) return [];
    const account = {
      id: user.login,
      name: user.login,
      isBot: user.type === 'Bot' || user.login.endsWith('[bot]'),
      mayWrite: async (): Promise<boolean> =>
        (await permitsWriting(following, root, user.login)) ??
        ['OWNER', 'MEMBER', 'COLLABORATOR'].includes(author_association),
    };
    return [{ ...IN_MAIN_CONVERSATION, id, account, at: created_at, text: body, ...more }];
  }

  return {
    async remarks(number) {
      // A review is read before its comments, so that none is seen without them.
      const reviews = await following.list(`${root}/pulls/${number}/reviews`, Reviews);
      const onLines = await following.list(`${root}/pulls/${number}/comments`, LineComments);
      const comments = await following.list(`${root}/issues/${number}/comments`, z.array(Authored));
      return [
        ...comments.flatMap((comment) => posted(comment, `comment:${comment.id}`, {})),
        ...reviews
          .filter(({ state }) => state !== 'PENDING')
          .flatMap((review) =>
            posted(review, String(review.id), { at: review.submitted_at, ...standingOf(review, reviews) }),
          ),
        ...onLines.flatMap((comment) => {
          const review = reviews.find(({ id }) => id === comment.pull_request_review_id);
          // The token's owner may be in the middle of a review, which GitHub shows to them alone.
          if (review?.state === 'PENDING') return [];
          return posted(comment, `line:${comment.id}`, {
            thread: String(comment.in_reply_to_id ?? comment.id),
            file: comment.path,
            line: comment.line ?? comment.original_line ?? null,
            isSettled: standingOf(review, reviews).isSettled,
          });
        }),
      ];
    },
    postComment: (number, body) => client.post(`${root}/issues/${number}/comments`, { body }),
    postReply: (number, thread, body) =>
      client.post(`${root}/pulls/${number}/comments/${encodeURIComponent(thread)}/replies`, { body }),
    postOnLine: (number, { commit, file, line }, body) =>
      client.post(`${root}/pulls/${number}/comments`, {
        body,
        commit_id: commit,
        path: file,
        line,
        side: 'RIGHT',
      }),
  };
}
