import { ServiceError } from '../../../../basics/errors.ts';
import type { PartDraft } from '../../../../ports/tracker.ts';
import { DAY_MS } from '../../../../run/spend.ts';
import type { TicketRef } from '../../../../run/ticket.ts';
import { markdownToAdf } from '../../markup/markdown-to-adf.ts';
import { isRefusal, orNull } from '../api/faults.ts';
import type { Issue } from '../api/wire.ts';
import type { ConfiguredSite } from '../configured-site.ts';
import { changedWithin, quoted } from '../jql.ts';
import { markerLine } from '../marker-line.ts';
import { epicFields, epicOf, linksOf } from '../relations.ts';
import { descriptionOf } from '../rich-text.ts';
import { fillScreen } from '../screens.ts';
import { issuesOf } from '../search.ts';
import { sameName } from '../stages/status-names.ts';
import { epicField, postIssue, refusalOf } from './create-issue.ts';
import { createScreenOf, issueTypesOf } from './issue-types.ts';
import { link, linkNamesOf } from './links.ts';

/** How long a part that was filed and not yet linked is looked for. */
const UNLINKED_MS = 7 * DAY_MS;

/** What all the parts of one ticket are filed with. */
interface Place {
  isSubtask: boolean;
  fields: Record<string, unknown>;
  /** Whether a new ticket can be given its link as it is made. */
  takesLinks: boolean;
}

/**
 * Jira takes no idempotency key, and its search lags. So a part is found again through the ticket itself, whose
 * sub-tasks and links are never out of date.
 */
export async function ensureParts(
  jira: ConfiguredSite,
  { id }: TicketRef,
  drafts: PartDraft[],
): Promise<TicketRef[]> {
  const { site } = jira;
  const parent = await site.issue(id, ['subtasks', 'issuelinks', 'security', ...epicFields(jira)]);
  const place = await placeFor(jira, parent);
  const { blocks, relates } = await linkNamesOf(site);
  const markerOf = (marker: string): string => `part/${parent.id}/${marker}`;
  const filed = await filedUnder(jira, parent, place);
  const parts = new Map<string, TicketRef>();
  for (const draft of drafts) {
    const marker = markerOf(draft.marker);
    const linkToParent = { add: { type: { name: relates }, inwardIssue: { key: parent.key } } };
    const part =
      filed.get(marker) ??
      (await file(jira, parent, {
        fields: {
          ...place.fields,
          summary: draft.summary,
          description: site.dialect.richText([...markdownToAdf(draft.description), markerLine(marker)]),
          labels: draft.labels,
        },
        ...(place.takesLinks && { update: { issuelinks: [linkToParent] } }),
      }));
    parts.set(draft.marker, { id: part.id, key: part.key });
    const isLinked = place.takesLinks || linksOf(parent).some(({ key }) => key === part.key);
    if (!place.isSubtask && !isLinked) await link(site, relates, parent, part);
  }
  for (const { marker, after } of drafts) {
    const part = parts.get(marker);
    const linked =
      filed.get(markerOf(marker))?.fields.issuelinks.map(({ inwardIssue }) => inwardIssue?.key) ?? [];
    for (const blocker of after.flatMap((earlier) => parts.get(earlier) ?? []))
      if (part && !linked.includes(blocker.key)) await link(site, blocks, blocker, part);
  }
  return [...parts.values()];
}

/** Sub-tasks, unless the ticket is one itself, is an epic, or its project has none. */
async function placeFor(jira: ConfiguredSite, parent: Issue): Promise<Place> {
  const { site, config } = jira;
  const { issuetype: own, security } = parent.fields;
  const project = projectOf(parent);
  const types = await issueTypesOf(site, project);
  const isEpic = (own?.hierarchyLevel ?? 0) > 0 || own?.name === 'Epic';
  const subtasks = own?.subtask || isEpic ? [] : types.filter(({ subtask }) => subtask);
  const subtask = subtasks.find(({ name }) => /^sub-?task$/i.test(name)) ?? subtasks[0];
  const type = subtask ?? types.find(({ name }) => sameName(name, config.issueType));
  if (!type) {
    const message = `This account can create no "${config.issueType}" in ${project} for the parts of ${parent.key}. Give it the permission Create issues, or set tracker.issueType.`;
    throw new ServiceError('tracker', 'permanent', message);
  }
  const screen = await createScreenOf(site, project, type);
  const below = subtask
    ? { parent: { key: parent.key } }
    : {
        ...epicField(jira, isEpic ? parent.key : await epicOf(jira, parent)),
        // Only a sub-task inherits it, and a part repeats what its parent says.
        ...(security?.id && { security: { id: security.id } }),
      };
  return {
    isSubtask: subtask !== undefined,
    takesLinks: !subtask && 'issuelinks' in screen,
    fields: {
      ...fillScreen(site, screen, config.createFields).fields,
      project: { key: project },
      issuetype: { id: type.id, name: type.name },
      ...below,
    },
  };
}

/** By marker. A clone of a part has its marker too, so the older ticket wins. */
async function filedUnder(
  jira: ConfiguredSite,
  parent: Issue,
  { isSubtask, takesLinks }: Place,
): Promise<Map<string, Issue>> {
  const fields = ['description', 'issuelinks'];
  const issues: Issue[] = [];
  for (const { key } of isSubtask ? parent.fields.subtasks : linksOf(parent)) {
    const issue = await orNull(jira.site.issue(key, fields), 403, 404);
    if (issue) issues.push(issue);
  }
  if (!isSubtask && !takesLinks) {
    const jql = changedWithin(`project = ${quoted(projectOf(parent))}`, UNLINKED_MS);
    for await (const issue of issuesOf(jira, { jql, fields: ['status', ...fields] })) issues.push(issue);
  }
  const newestFirst = issues.toSorted((a, b) => Number(b.id) - Number(a.id));
  return new Map(newestFirst.map((issue) => [descriptionOf(issue, jira.config).part ?? '', issue]));
}

async function file(
  jira: ConfiguredSite,
  parent: Issue,
  issue: Parameters<typeof postIssue>[1],
): Promise<TicketRef> {
  try {
    return await postIssue(jira, issue);
  } catch (cause) {
    if (!isRefusal(cause, 400, 403)) throw cause;
    const refusal = refusalOf(cause, 'Check tracker.createFields, and that this account may create issues.');
    throw new ServiceError('tracker', 'permanent', `A part of ${parent.key} cannot be filed. ${refusal}`, {
      cause,
    });
  }
}

function projectOf({ key }: Issue): string {
  return key.replace(/-\d+$/, '');
}
