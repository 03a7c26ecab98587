import * as z from 'zod';
import { listOf } from '../../../basics/json.ts';
import { Client } from '../../http/client.ts';
import { Time, Words } from '../answers.ts';
import { IN_MAIN_CONVERSATION, type Account, type ConversationApi, type Posted } from '../conversation.ts';

/** The lowest access level that may push. */
export const DEVELOPER = 30;

/** The names that GitLab gives to the accounts behind access tokens and to service accounts. */
const BOT_NAME = /^(?:(?:project|group)_\d+_bot|service_account_)/;

const User = z.object({ id: z.number(), username: z.string(), bot: z.boolean().nullish() });
type User = z.infer<typeof User>;
const Reviewers = z.array(z.object({ user: User, state: z.string() }));
const Member = z.object({ access_level: z.number() });
const Line = z.number().nullish();

const Note = z.object({
  id: z.number(),
  author: User.nullish(),
  body: Words,
  created_at: Time,
  system: z.boolean().default(false),
  internal: z.boolean().nullish(),
  resolved: z.boolean().nullish(),
  position: z.object({ new_path: Words, old_path: Words, new_line: Line, old_line: Line }).nullish(),
});
const Discussions = z.array(
  z.object({ id: z.string(), individual_note: z.boolean().default(false), notes: listOf(Note) }),
);
const DiffRefs = z.object({
  diff_refs: z.object({ base_sha: z.string(), start_sha: z.string(), head_sha: z.string() }),
});

export function gitLabConversation(client: Client, root: string): ConversationApi {
  const pathOf = (number: number): string => `${root}/merge_requests/${number}`;
  const accountOf = ({ id, username, bot }: User): Account => ({
    id: username,
    name: username,
    isBot: bot ?? BOT_NAME.test(username),
    mayWrite: async () =>
      ((await client.getOrNull(`${root}/members/all/${id}`, Member))?.access_level ?? 0) >= DEVELOPER,
  });

  return {
    ownAccount: async () => (await client.getOrNull('/user', User))?.username ?? null,

    // GitLab runs a line such as `/merge` or `/approve` as a command, with our token's rights.
    escape: (markdown) => markdown.replace(/^([ \t]*)(?=\/[\w\r]+(?:\s|$))/gm, '$1\\'),

    async remarks(number) {
      const reviewers = await client.list(`${pathOf(number)}/reviewers`, Reviewers);
      const discussions = await client.list(`${pathOf(number)}/discussions`, Discussions);
      const said = discussions.flatMap(({ id: discussion, individual_note, notes }) =>
        notes.flatMap(({ id, author, body, created_at, system, internal, resolved }): Posted[] => {
          // What an internal note says would come back in a reply that everyone can read.
          if (!author || system || internal) return [];
          const position = notes[0]?.position;
          return [
            {
              id: `note:${id}`,
              thread: individual_note && !position ? null : discussion,
              account: accountOf(author),
              at: created_at,
              text: body,
              file: position?.new_path || position?.old_path || null,
              line: position?.new_line ?? position?.old_line ?? null,
              isSettled: resolved ?? false,
              requestsChanges: false,
            },
          ];
        }),
      );
      // A reviewer's state has neither id nor words. The system notes that record their verdicts tell one from the next.
      const verdicts = discussions
        .flatMap(({ notes }) => notes)
        .filter(({ system, body }) => system && /^(?:requested changes|approved this)/.test(body))
        .toSorted((a, b) => a.id - b.id);
      const requests = reviewers
        .filter(({ state }) => state === 'requested_changes')
        .map(({ user }): Posted => {
          const { id = 0, created_at: at = 0 } =
            verdicts.findLast(({ author }) => author?.id === user.id) ?? {};
          return {
            ...IN_MAIN_CONVERSATION,
            id: `${user.id}:${id}`,
            account: accountOf(user),
            at,
            text: '',
            requestsChanges: true,
          };
        });
      return [...said, ...requests];
    },

    postComment: (number, body) => client.post(`${pathOf(number)}/notes`, { body }),
    postReply: (number, thread, body) =>
      client.post(`${pathOf(number)}/discussions/${encodeURIComponent(thread)}/notes`, { body }),
    async postOnLine(number, { file, line }, body) {
      const { diff_refs } = await client.get(pathOf(number), DiffRefs);
      const position = {
        ...diff_refs,
        position_type: 'text',
        old_path: file,
        new_path: file,
        new_line: line,
      };
      await client.post(`${pathOf(number)}/discussions`, { body, position });
    },
  };
}
