import * as z from 'zod';
import type { ChangeRequest } from '../../../ports/forge.ts';
import type { Client } from '../../http/client.ts';
import { requestOf } from '../standing-reviews.ts';
import { isOurs } from '../text.ts';
import { Comments, pageOf, Pull, Time, User, type Participant } from './answers.ts';

const Permissions = pageOf(z.object({ user: User, permission: z.string() }));
const Activity = pageOf(z.object({ changes_requested: z.object({ user: User, date: Time }).optional() }));

export function permissionsPath(name: string): string {
  return `/workspaces/${name.replace('/', '/permissions/repositories/')}`;
}

/** Only an admin may ask. Otherwise we rely on the list of reviewers, which takes write access to change. */
async function mayWrite(client: Client, name: string, { user, role }: Participant): Promise<boolean> {
  const granted = await client.listOrNull(permissionsPath(name), Permissions, {
    q: `user.uuid=${JSON.stringify(user.uuid)}`,
  });
  if (granted === null) return role === 'REVIEWER';
  return granted.some((one) => one.user.uuid === user.uuid && ['write', 'admin'].includes(one.permission));
}

export async function changeRequests(client: Client, name: string, number: number): Promise<ChangeRequest[]> {
  const pull = `/repositories/${name}/pullrequests/${number}`;
  const writers: Participant[] = [];
  for (const participant of (await client.get(pull, Pull)).participants) {
    if (participant.state !== 'changes_requested') continue;
    if (await mayWrite(client, name, participant)) writers.push(participant);
  }
  if (writers.length === 0) return [];

  // A participant's own date moves with every comment, which would make one request look like many.
  const activity = (await client.listOrNull(`${pull}/activity`, Activity)) ?? [];
  const events = activity.flatMap(({ changes_requested: event }) => event ?? []);
  const comments = await client.list(`${pull}/comments`, Comments);
  const replies = comments.filter(({ content }) => isOurs(content.raw)).map(({ created_on }) => created_on);

  return writers
    .map(({ user }) => {
      const dates = events.filter((event) => event.user.uuid === user.uuid).map(({ date }) => date);
      return { user, at: Math.max(0, ...dates) };
    })
    .toSorted((a, b) => a.at - b.at)
    .map(({ user, at }) => {
      const answeredAt = Math.max(-1, ...replies.filter((time) => time < at));
      const remarks = comments
        .filter((one) => one.user?.uuid === user.uuid && one.created_on > answeredAt)
        .filter(({ deleted, pending, resolution }) => !deleted && !pending && !resolution)
        .map(({ content, inline }) => ({
          text: content.raw,
          file: inline?.path,
          line: inline?.to ?? inline?.from,
        }));
      return requestOf(`${user.uuid}:${at}`, user.nickname || user.display_name, remarks);
    });
}
