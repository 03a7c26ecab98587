import * as z from 'zod';
import { Client } from '../../http/client.ts';
import { Time, Words } from '../answers.ts';
import { IN_MAIN_CONVERSATION, type Account, type ConversationApi, type Posted } from '../conversation.ts';
import { pageOf, User, Pull } from './answers.ts';

const Permissions = pageOf(z.object({ user: User, permission: z.string() }));
const Activity = pageOf(z.object({ changes_requested: z.object({ user: User, date: Time }).optional() }));
const Line = z.number().nullish();

const Comment = z.object({
  id: z.number(),
  parent: z.object({ id: z.number() }).nullish(),
  user: User.nullish(),
  content: z.object({ raw: Words }),
  created_on: Time,
  deleted: z.boolean().nullish(),
  pending: z.boolean().nullish(),
  resolution: z.object({}).nullish(),
  inline: z.object({ path: z.string(), to: Line, from: Line }).nullish(),
});
type Comment = z.infer<typeof Comment>;

export function permissionsPath(name: string): string {
  return `/workspaces/${name.replace('/', '/permissions/repositories/')}`;
}

function firstOfThread(comment: Comment, all: Comment[]): Comment {
  const parent = all.find(({ id }) => id === comment.parent?.id && id < comment.id);
  return parent ? firstOfThread(parent, all) : comment;
}

export function bitbucketConversation(client: Client, name: string): ConversationApi {
  const pathOf = (number: number): string => `/repositories/${name}/pullrequests/${number}`;
  const post = (number: number, raw: string, place = {}): Promise<void> =>
    client.post(`${pathOf(number)}/comments`, { content: { raw }, ...place });

  function accountOf({ uuid, nickname, display_name, type }: User, { participants }: Pull): Account {
    return {
      id: uuid,
      name: nickname || display_name,
      isBot: type === 'app_user',
      // Only an admin may ask. Otherwise we rely on the list of reviewers, which takes write access to change.
      async mayWrite() {
        const granted = await client.listOrNull(permissionsPath(name), Permissions, {
          q: `user.uuid=${JSON.stringify(uuid)}`,
        });
        if (granted !== null)
          return granted.some(
            ({ user, permission }) => user.uuid === uuid && ['write', 'admin'].includes(permission),
          );
        return (
          participants.some(({ user, role }) => user.uuid === uuid && role === 'REVIEWER') ||
          uuid === (await ownAccount())
        );
      },
    };
  }

  async function ownAccount(): Promise<string | null> {
    return (await client.getOrNull('/user', User))?.uuid ?? null;
  }

  async function requestsOn(pull: Pull): Promise<Posted[]> {
    const requesters = pull.participants.filter(({ state }) => state === 'changes_requested');
    if (requesters.length === 0) return [];
    // A participant's own date moves with every comment, which would make one request look like many.
    const activity = (await client.listOrNull(`${pathOf(pull.id)}/activity`, Activity)) ?? [];
    const events = activity.flatMap(({ changes_requested: event }) => event ?? []);
    return requesters.map(({ user }) => {
      const at = Math.max(
        0,
        ...events.filter((event) => event.user.uuid === user.uuid).map(({ date }) => date),
      );
      return {
        ...IN_MAIN_CONVERSATION,
        id: `${user.uuid}:${at}`,
        account: accountOf(user, pull),
        at,
        text: '',
        requestsChanges: true,
      };
    });
  }

  return {
    ownAccount,

    async remarks(number) {
      const pull = await client.get(pathOf(number), Pull);
      const comments = await client.list(`${pathOf(number)}/comments`, pageOf(Comment));
      const said = comments.flatMap((comment): Posted[] => {
        if (!comment.user || comment.deleted || comment.pending) return [];
        const { id, inline, resolution } = firstOfThread(comment, comments);
        const isThread = Boolean(inline) || comments.some(({ parent }) => parent?.id === id);
        return [
          {
            id: `comment:${comment.id}`,
            thread: isThread ? String(id) : null,
            account: accountOf(comment.user, pull),
            at: comment.created_on,
            text: comment.content.raw,
            file: inline?.path ?? null,
            line: inline?.to ?? inline?.from ?? null,
            isSettled: Boolean(resolution),
            requestsChanges: false,
          },
        ];
      });
      return [...said, ...(await requestsOn(pull))];
    },

    postComment: (number, body) => post(number, body),
    postReply: (number, thread, body) => post(number, body, { parent: { id: Number(thread) } }),
    postOnLine: (number, { file, line }, body) => post(number, body, { inline: { path: file, to: line } }),
  };
}
