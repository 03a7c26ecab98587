import * as z from 'zod';
import { ServiceError } from '../../../basics/errors.ts';
import { listOf } from '../../../basics/json.ts';
import { Client } from '../../http/client.ts';
import { Time, Words } from '../answers.ts';
import { IN_MAIN_CONVERSATION, type ConversationApi, type Posted } from '../conversation.ts';
import { permitsWriting } from '../github-style.ts';
import { standingOf, type Review } from '../standing-reviews.ts';

const User = z.object({ id: z.number().default(0), login: z.string() });
const Comment = z.object({ id: z.number(), user: User.nullish(), body: Words, created_at: Time });
type Comment = z.infer<typeof Comment>;

function stanceOf(state: string, dismissed: boolean): Review['stance'] {
  if (state === 'REQUEST_CHANGES') return dismissed ? 'dismissed' : 'requests';
  return state === 'APPROVED' ? 'approves' : 'comments';
}

const Reviews = listOf(
  Comment.extend({
    state: z.string(),
    submitted_at: Time,
    comments_count: z.number().nullish(),
    dismissed: z.boolean().default(false),
    official: z.boolean().default(false),
  }).transform((review) => ({
    ...review,
    author: review.user?.login ?? '',
    stance: stanceOf(review.state, review.dismissed),
  })),
);

const LineComments = listOf(
  Comment.extend({
    path: z.string(),
    // Despite the names these are line numbers, and zero on the side that does not apply.
    position: z.number().nullish(),
    original_position: z.number().nullish(),
    resolver: User.nullish(),
  }),
);

/** To Gitea, a thread is the comments on one line. Its id is that line, negative on the old side, and the path. */
const THREAD = /^(-?\d+) (.*)$/s;

export function giteaConversation(client: Client, root: string): ConversationApi {
  async function ownAccount(): Promise<string | null> {
    const user = await client.getOrNull('/user', User);
    if (user) return user.login;
    // Without the read:user scope, a token can still list what its account has opened.
    const query = { created: 'true', type: 'pulls', state: 'all', limit: '1' };
    const opened = await client.unlessRefused('/repos/issues/search', (path) =>
      client.get(path, listOf(z.object({ user: User })), query),
    );
    return opened?.[0]?.user.login ?? null;
  }

  async function postOnLine(number: number, path: string, line: number, body: string): Promise<void> {
    const reviews = `${root}/pulls/${number}/reviews`;
    const drafts = (await client.list(reviews, Reviews)).filter(({ state }) => state === 'PENDING');
    // A comment on a line is a review, and Gitea would submit with it the one that the token's owner is still writing.
    const own = drafts.length > 0 ? await ownAccount() : null;
    if (drafts.some(({ author }) => own === null || author === own))
      throw new ServiceError('forge', 'permanent', "The token's owner has a review in progress.");
    const side = line < 0 ? { old_position: -line } : { new_position: line };
    await client.post(reviews, { event: 'COMMENT', comments: [{ path, body, ...side }] });
  }

  return {
    ownAccount,

    async remarks(number) {
      const path = `${root}/pulls/${number}/reviews`;
      const reviews = (await client.list(path, Reviews)).filter(({ state }) => state !== 'PENDING');
      let assignees: Promise<{ login: string }[] | null> | undefined;

      // Only an admin may ask about permissions. Those who can be assigned, or whose verdict counts, may write.
      async function mayWrite(login: string): Promise<boolean> {
        const permitted = await permitsWriting(client, root, login);
        if (permitted !== null) return permitted;
        if (
          reviews.some(
            ({ author, official, state }) => official && author === login && state !== 'REQUEST_REVIEW',
          )
        )
          return true;
        assignees ??= client.getOrNull(`${root}/assignees`, listOf(User));
        return (await assignees)?.some((user) => user.login === login) ?? false;
      }

      function posted({ user, body, created_at }: Comment, id: string, more: Partial<Posted>): Posted[] {
        if (!user) return [];
        // Gitea's own accounts, such as that of Actions, have ids below zero.
        const account = {
          id: user.login,
          name: user.login,
          isBot: user.id < 0,
          mayWrite: () => mayWrite(user.login),
        };
        return [{ ...IN_MAIN_CONVERSATION, id, account, at: created_at, text: body, ...more }];
      }

      const comments = await client.get(`${root}/issues/${number}/comments`, listOf(Comment));
      const remarks = comments.flatMap((comment) => posted(comment, `comment:${comment.id}`, {}));
      for (const review of reviews) {
        const standing = standingOf(review, reviews);
        remarks.push(...posted(review, String(review.id), { at: review.submitted_at, ...standing }));
        if (review.comments_count === 0) continue;
        const resolved = new Set<string>();
        const onLines = await client.get(`${path}/${review.id}/comments`, LineComments);
        for (const comment of onLines.toSorted((a, b) => a.id - b.id)) {
          const line = comment.position || -(comment.original_position ?? 0);
          const thread = `${line} ${comment.path}`;
          // Only a thread's first comment says that it is resolved. Replies are filed under the same review.
          if (comment.resolver) resolved.add(thread);
          const isSettled =
            resolved.has(thread) || (standing.isSettled && comment.created_at <= review.submitted_at);
          remarks.push(
            ...posted(comment, `line:${comment.id}`, {
              thread,
              file: comment.path,
              line: Math.abs(line) || null,
              isSettled,
            }),
          );
        }
      }
      return remarks;
    },

    postComment: (number, body) => client.post(`${root}/issues/${number}/comments`, { body }),
    postOnLine: (number, { file, line }, body) => postOnLine(number, file, line, body),
    postReply(number, thread, body) {
      const [, line, path = ''] = THREAD.exec(thread) ?? [];
      return postOnLine(number, path, Number(line), body);
    },
  };
}
