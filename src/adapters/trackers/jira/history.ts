import type { Author } from '../../../run/ticket.ts';
import type { Site } from './api/site.ts';
import type { History, Issue, User } from './api/wire.ts';

export type FieldChange = History['items'][number] & { id: string; author: Author; at: number };

/** What has no account behind it, such as a rule or an anonymous visitor, steers no ticket. */
export function authorOf(user: User | null | undefined): Author {
  const id = user?.accountId ?? user?.name;
  if (!user || !id) return { id: '', name: user?.displayName ?? 'Anonymous', kind: 'app' };
  const kind = user.accountType === 'app' || user.accountType === 'customer' ? user.accountType : 'person';
  return { id, name: user.displayName ?? id, kind };
}

/** Oldest first. Jira's own order differs from route to route. */
export function changesOf(history: History[], ...fields: string[]): FieldChange[] {
  return history
    .toSorted((a, b) => a.created - b.created || Number(a.id) - Number(b.id))
    .flatMap(({ id, author, created, items }) =>
      items
        .filter(({ field }) => fields.includes(field))
        .map((item) => ({ ...item, id, author: authorOf(author), at: created })),
    );
}

/** Null unless the issue is known to carry all of it. */
export function embeddedHistory({ changelog }: Issue): History[] | null {
  return changelog && changelog.histories.length >= (changelog.total ?? Infinity)
    ? changelog.histories
    : null;
}

/** Asked for after the issue, so it is never older than the issue's status. */
export async function wholeHistory({ dialect }: Site, issue: Issue): Promise<History[]> {
  return embeddedHistory(issue) ?? (await dialect.history(issue.key)) ?? issue.changelog?.histories ?? [];
}
