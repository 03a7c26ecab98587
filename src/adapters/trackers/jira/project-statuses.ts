import { getAllStatuses } from 'jira.js/cloud';
import * as z from 'zod';
import { expecting } from './client.ts';
import { optional } from './faults.ts';
import type { Site } from './site.ts';
import { JiraStatus } from './wire.ts';

const ByIssueType = z.array(z.object({ statuses: z.array(JiraStatus) }));

/** The statuses of all the project's workflows. Null when Jira does not show the project. */
export async function projectStatuses({ http }: Site, project: string): Promise<JiraStatus[] | null> {
  const projectIdOrKey = encodeURIComponent(project.toUpperCase());
  const types = await http.retrying(() =>
    optional(expecting(ByIssueType, getAllStatuses(http, { projectIdOrKey }))),
  );
  const statuses = types?.flatMap((type) => type.statuses);
  return statuses ? [...new Map(statuses.map((status) => [status.name, status])).values()] : null;
}
