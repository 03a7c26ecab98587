import { createIssue } from 'jira.js/cloud';
import * as z from 'zod';
import { UsageError } from '../../../basics/errors.ts';
import { shorten } from '../../../basics/markdown.ts';
import type { TicketDraft } from '../../../ports/tracker.ts';
import { markdownToAdf } from '../markup/markdown-to-adf.ts';
import { expecting } from './api/client.ts';
import { isRefusal } from './api/faults.ts';
import { allPages } from './api/paging.ts';
import { Id, Paging, ScreenField } from './api/wire.ts';
import type { ConfiguredSite } from './configured-site.ts';
import { requiredLabels } from './jql.ts';
import { fillScreen } from './screens.ts';
import { sameName } from './stages/status-names.ts';

const SUMMARY_CHARACTERS = 255;

const IssueType = z.object({ id: Id, name: z.string() });
const Field = ScreenField.extend({ fieldId: z.string() }).transform((field) => ({
  ...field,
  id: field.fieldId,
}));

/** A summary that Jira would refuse is cut, and kept whole at the top of the description. */
export function fitted(draft: TicketDraft): TicketDraft {
  const { summary, description } = draft;
  if (summary.length <= SUMMARY_CHARACTERS) return draft;
  return {
    ...draft,
    summary: shorten(summary, SUMMARY_CHARACTERS),
    description: `${summary}\n\n${description}`,
  };
}

export async function create(
  jira: ConfiguredSite,
  project: string,
  draft: TicketDraft,
): Promise<{ id: string; key: string }> {
  const { site, config, catalogue } = jira;
  const epic =
    catalogue.epicField === null ? { parent: { key: draft.epic } } : { [catalogue.epicField]: draft.epic };
  const fields = {
    ...(await configuredFields(jira, project)),
    project: /^\d+$/.test(project) ? { id: project } : { key: project.toUpperCase() },
    issuetype: { name: config.issueType },
    summary: draft.summary,
    description: site.dialect.richText(markdownToAdf(draft.description)),
    labels: [...new Set([...draft.labels, ...requiredLabels(config.jql)])],
    ...(draft.epic !== null && epic),
  };
  try {
    return await expecting(z.object({ id: Id, key: z.string() }), createIssue(site.http, { fields }));
  } catch (cause) {
    if (!isRefusal(cause, 400)) throw cause;
    const fix = /required/i.test(cause.message)
      ? 'Give values under tracker.createFields.'
      : 'Check the ticket file, tracker.project, tracker.issueType and tracker.createFields.';
    throw new UsageError(`${cause.message} ${fix}`, { cause });
  }
}

async function configuredFields(
  { site, config }: ConfiguredSite,
  project: string,
): Promise<Record<string, unknown>> {
  const { createFields, issueType } = config;
  if (Object.keys(createFields).length === 0) return {};
  /** Data Center calls every list `values`. */
  const listed = <Item extends { id: string }>(
    url: string,
    name: string,
    item: z.ZodType<Item>,
  ): Promise<Item[]> =>
    allPages(async (startAt) => {
      const asking = (): Promise<unknown> => site.http.sendRequest({ url, searchParams: { startAt } });
      const page = await expecting(Paging.loose(), site.http.retrying(asking));
      return { ...page, values: await expecting(z.array(item), Promise.resolve(page[name] ?? page.values)) };
    });
  const types = `/rest/api/3/issue/createmeta/${encodeURIComponent(project.toUpperCase())}/issuetypes`;
  const type = (await listed(types, 'issueTypes', IssueType)).find(({ name }) => sameName(name, issueType));
  if (!type) throw new UsageError(`${project} has no issue type "${issueType}". Set tracker.issueType.`);
  const screen = await listed(`${types}/${type.id}`, 'fields', Field);
  const unknown = Object.keys(createFields).find(
    (given) => !screen.some(({ id, name }) => sameName(id, given) || sameName(name, given)),
  );
  if (unknown !== undefined)
    throw new UsageError(
      `tracker.createFields names "${unknown}", which is not on the screen for a new ${issueType}. Correct it, or leave it out.`,
    );
  return fillScreen(site, Object.fromEntries(screen.map((field) => [field.id, field])), createFields).fields;
}
