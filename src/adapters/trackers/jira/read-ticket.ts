import { getIssueProperty } from 'jira.js/cloud';
import * as z from 'zod';
import type { Ticket } from '../../../run/ticket.ts';
import { expecting } from './api/client.ts';
import { RECORD_PROPERTY } from './api/dialect.ts';
import { orNull } from './api/faults.ts';
import type { Site } from './api/site.ts';
import type { CommentPage, Issue } from './api/wire.ts';
import { attachmentsOf } from './attachments.ts';
import { commentPage, isWhole, toComments } from './comments.ts';
import type { ConfiguredSite } from './configured-site.ts';
import { criteriaFieldOf } from './criteria-field.ts';
import { wholeHistory } from './history.ts';
import { OVERVIEW_FIELDS, overviewOf } from './overview.ts';
import { blockersOf, epicFields, epicOf, linksOf, parentOf } from './relations.ts';
import { descriptionOf } from './rich-text.ts';

const FIELDS = [...OVERVIEW_FIELDS, 'description', 'attachment', 'issuelinks'];

/** Anything else would change the path of a request. */
const ID_OR_KEY = /^[\p{L}\p{N}_-]+$/u;

/**
 * One round trip for most tickets. Whatever the issue does not carry whole is asked for after it, so that
 * the status is never newer than the moves, nor the revision newer than the comments.
 */
export async function readTicket(jira: ConfiguredSite, idOrKey: string): Promise<Ticket | null> {
  const { site, stages, config, catalogue, criteriaFields, longDiscussions } = jira;
  if (!ID_OR_KEY.test(idOrKey)) return null;
  const [issue, early] = await Promise.all([
    orNull(
      site.issue(idOrKey, [...FIELDS, ...epicFields(jira), ...criteriaFields.map(({ id }) => id)], {
        expand: 'changelog',
        properties: [RECORD_PROPERTY],
      }),
      404,
    ),
    longDiscussions.has(idOrKey) ? null : orNull(commentPage(site, idOrKey, 0), 403, 404),
  ]);
  if (!issue) {
    // To a visitor who is not signed in, every ticket is gone.
    await site.whoAmI();
    return null;
  }
  const { fields, key } = issue;
  const [comments, history, record, epic, blockers] = await Promise.all([
    early && agree(early, fields.comment) ? early.comments : longDiscussions.commentsOn(issue),
    wholeHistory(site, issue),
    recordOf(site, issue),
    epicOf(jira, issue),
    blockersOf(jira, issue),
  ]);
  return {
    ...overviewOf(jira, issue),
    ...stages.stageOf(issue, history),
    url: catalogue.browseUrl && `${catalogue.browseUrl}/browse/${key}`,
    type: fields.issuetype?.name ?? '',
    description: descriptionOf(issue, config).description,
    criteriaField: criteriaFieldOf(jira, issue, history),
    epic,
    blockers,
    parent: parentOf(jira, issue),
    links: linksOf(issue),
    comments: toComments(comments, config),
    moves: stages.movesOf(issue, history),
    attachments: attachmentsOf(jira, issue),
    record,
  };
}

/** Whether comments fetched beside the issue are the very ones that it had. Only they have properties. */
function agree(fetched: CommentPage, embedded: CommentPage | null | undefined): boolean {
  const versions = ({ comments }: CommentPage): string =>
    comments.map(({ id, updated }) => `${id}@${updated}`).join();
  return !!embedded && isWhole(fetched) && isWhole(embedded) && versions(fetched) === versions(embedded);
}

async function recordOf({ http }: Site, { key, properties }: Issue): Promise<unknown> {
  if (properties) return properties[RECORD_PROPERTY] ?? null;
  const answer = getIssueProperty(http, { issueIdOrKey: key, propertyKey: RECORD_PROPERTY });
  return (await orNull(expecting(z.object({ value: z.unknown() }), answer), 404))?.value ?? null;
}
