import type { SearchResult, Ticket } from '../../../run/ticket.ts';
import type { Issue, Priority } from './api/wire.ts';
import type { ConfiguredSite } from './configured-site.ts';

export const OVERVIEW_FIELDS = ['summary', 'labels', 'priority', 'created', 'updated', 'comment'];

/** Jira's two stock schemes, for a site that does not list its own. */
const STOCK_PRIORITIES = [
  /^(highest|blocker)$/i,
  /^(high|critical)$/i,
  /^(medium|major)$/i,
  /^(low|minor)$/i,
  /^(lowest|trivial)$/i,
];

/** What a search and a read have in common, made in one place so that their revisions agree. */
export function overviewOf(
  { stages, catalogue }: ConfiguredSite,
  issue: Issue,
): Pick<Ticket & SearchResult, 'id' | 'key' | 'summary' | 'labels' | 'priority' | 'createdAt' | 'revision'> {
  const { updated, status, comment, priority, created } = issue.fields;
  return {
    id: issue.id,
    key: issue.key,
    summary: issue.fields.summary ?? '',
    labels: stages.labelsOf(issue),
    priority: rankOf(priority ?? {}, catalogue.priorities),
    createdAt: created ?? 0,
    revision: [updated, status.id ?? status.name, comment?.total ?? comment?.comments.length].join('/'),
  };
}

/** A priority's id says nothing of its urgency; its place in the site's list does. An unknown one is middling. */
function rankOf({ id, name }: Priority, listed: Priority[]): number {
  const rank =
    listed.length > 0
      ? listed.findIndex((priority) => (id ? priority.id === id : priority.name === name))
      : STOCK_PRIORITIES.findIndex((pattern) => pattern.test(name ?? ''));
  return rank >= 0 ? rank : Math.floor((listed.length || STOCK_PRIORITIES.length) / 2);
}
