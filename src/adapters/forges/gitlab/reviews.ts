import * as z from 'zod';
import type { ChangeRequest } from '../../../ports/forge.ts';
import type { Client } from '../../http/client.ts';
import { Words } from '../answers.ts';
import { requestOf } from '../standing-reviews.ts';

/** The lowest access level that may push. */
export const DEVELOPER = 30;

const User = z.object({ id: z.number(), username: z.string() });
const Reviewers = z.array(z.object({ user: User, state: z.string() }));
const Member = z.object({ access_level: z.number() });
const Line = z.number().nullish();

const Note = z.object({
  id: z.number(),
  author: z.object({ id: z.number() }).nullish(),
  body: Words,
  system: z.boolean().default(false),
  resolved: z.boolean().nullish(),
  position: z.object({ new_path: Words, old_path: Words, new_line: Line, old_line: Line }).nullish(),
});
type Note = z.infer<typeof Note>;
const Notes = z.array(Note);

/** Oldest first. */
export async function notesOn(client: Client, root: string, number: number): Promise<Note[]> {
  const notes = await client.list(`${root}/merge_requests/${number}/notes`, Notes, { sort: 'asc' });
  return notes.toSorted((a, b) => a.id - b.id);
}

/** A reviewer's state has neither id nor words. The system notes that record their verdicts tell one round from the next. */
function requestBy(user: z.infer<typeof User>, notes: Note[]): ChangeRequest {
  const own = notes.filter(({ author }) => author?.id === user.id);
  const verdicts = own.filter(
    ({ system, body }) => system && /^(?:requested changes|approved this)/.test(body),
  );
  const since = verdicts.at(-2)?.id ?? 0;
  const remarks = own
    .filter(({ id, system, resolved }) => id > since && !system && !resolved)
    .map(({ body, position }) => ({
      text: body,
      file: position?.new_path || position?.old_path,
      line: position?.new_line ?? position?.old_line,
    }));
  return requestOf(`${user.id}:${verdicts.at(-1)?.id ?? 0}`, user.username, remarks);
}

export async function changeRequests(client: Client, root: string, number: number): Promise<ChangeRequest[]> {
  const writers: z.infer<typeof User>[] = [];
  for (const { user, state } of await client.list(`${root}/merge_requests/${number}/reviewers`, Reviewers)) {
    if (state !== 'requested_changes') continue;
    const member = await client.getOrNull(`${root}/members/all/${user.id}`, Member);
    if (member !== null && member.access_level >= DEVELOPER) writers.push(user);
  }
  if (writers.length === 0) return [];
  const notes = await notesOn(client, root, number);
  const lastSpoke = (id: number): number =>
    notes.findLastIndex(({ author, system }) => system && author?.id === id);
  return writers.toSorted((a, b) => lastSpoke(a.id) - lastSpoke(b.id)).map((user) => requestBy(user, notes));
}
