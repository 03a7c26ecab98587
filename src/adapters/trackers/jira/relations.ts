import type { Blocker } from '../../../run/ticket.ts';
import { orNull } from './api/faults.ts';
import type { Issue, LinkedIssue } from './api/wire.ts';
import type { ConfiguredSite } from './configured-site.ts';
import { isFinished } from './stages/status-names.ts';

export function epicFields({ catalogue: { epicField } }: ConfiguredSite): string[] {
  return ['issuetype', 'parent', ...(epicField === null ? [] : [epicField])];
}

export async function epicOf(
  jira: ConfiguredSite,
  { fields }: Issue,
  ofParent = false,
): Promise<string | null> {
  const linked = fields[jira.catalogue.epicField ?? ''];
  if (typeof linked === 'string' && linked !== '') return linked;
  if (!fields.parent) return null;
  const type = fields.parent.fields?.issuetype;
  const level = type?.hierarchyLevel ?? (type?.name === 'Epic' || !fields.issuetype?.subtask ? 1 : 0);
  if (level === 1) return fields.parent.key;
  if (level > 1 || ofParent) return null;
  const parent = await orNull(jira.site.issue(fields.parent.key, epicFields(jira)), 403, 404);
  return parent && epicOf(jira, parent, true);
}

export function blockersOf(jira: ConfiguredSite, { fields }: Issue): Promise<Blocker[]> {
  const blockers = fields.issuelinks.flatMap(({ type, inwardIssue }) => {
    // Sites rename and translate the type: "Blocks" and "Blocker" are both in use.
    const blocks = /blocked by/i.test(type.inward ?? '') || /^block(s|er)$/i.test(type.name ?? '');
    return blocks && inwardIssue ? [inwardIssue] : [];
  });
  return Promise.all(
    blockers.map(async (blocker) => ({
      id: blocker.id ?? blocker.key,
      key: blocker.key,
      done: await isDone(jira, blocker),
    })),
  );
}

async function isDone(
  { site, stages, catalogue, config }: ConfiguredSite,
  { key, fields }: LinkedIssue,
): Promise<boolean> {
  const status = fields?.status;
  if (status && isFinished(status, catalogue.statuses)) return true;
  // A link carries the other ticket's status but not its labels.
  const issue =
    status && config.mode === 'statuses'
      ? { id: key, key, fields: { status, labels: [], attachment: [], issuelinks: [] } }
      : await orNull(site.issue(key, ['labels']), 403, 404);
  if (!issue) return false;
  return isFinished(issue.fields.status, catalogue.statuses) || stages.stageOf(issue, []).status === 'done';
}
