import type { TicketDraft } from '../../../../ports/tracker.ts';
import type { Ticket } from '../../../../run/ticket.ts';
import { markdownToAdf } from '../../markup/markdown-to-adf.ts';
import type { ConfiguredSite } from '../configured-site.ts';
import { changedWithin, quoted } from '../jql.ts';
import { readTicket } from '../read-ticket.ts';
import { markdownOf } from '../rich-text.ts';
import { issuesOf } from '../search.ts';

/** Jira compares times to the minute. */
const MARGIN_MS = 60_000;

/**
 * Finds a ticket that an earlier attempt filed without getting its key back. Jira takes no idempotency key, so we match
 * on content.
 */
export async function findFiled(
  jira: ConfiguredSite,
  project: string,
  draft: TicketDraft,
  triedMsAgo: number,
): Promise<Ticket | null> {
  const { site, config } = jira;
  const sent = markdownOf(site.dialect.richText(markdownToAdf(draft.description)), config);
  // Not tracker.jql, which may match the ticket only once it has been moved.
  const jql = changedWithin(`project = ${quoted(project)}`, triedMsAgo + MARGIN_MS);
  for await (const { key, fields } of issuesOf(jira, { jql, fields: ['status', 'summary'] })) {
    if (fields.summary !== draft.summary) continue;
    const ticket = await site.http.retrying(() => readTicket(jira, key));
    const isSame =
      ticket !== null &&
      ticket.epic === draft.epic &&
      draft.labels.every((label) => ticket.labels.includes(label)) &&
      ticket.description.replace(/\s/g, '') === sent.replace(/\s/g, '');
    if (isSame) return ticket;
  }
  return null;
}
