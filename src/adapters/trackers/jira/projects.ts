import { getAllStatuses } from 'jira.js/cloud';
import * as z from 'zod';
import { distinctBy } from '../../../basics/lists.ts';
import { expecting } from './api/client.ts';
import { optional } from './api/faults.ts';
import type { Site } from './api/site.ts';
import { JiraStatus } from './api/wire.ts';

/** A project that is missing now may be created, or shown to us, while the daemon runs. */
const ANSWER_KEPT_MS = 60 * 60_000;

/** Every step looks at the same commits, so each answer is kept for a while. */
export function projectFinder({ http }: Site): (project: string) => Promise<boolean> {
  const answers = new Map<string, { exists: boolean; at: number }>();
  return async (project) => {
    const known = answers.get(project);
    if (known && Math.abs(Date.now() - known.at) < ANSWER_KEPT_MS) return known.exists;
    const url = `/rest/api/3/project/${encodeURIComponent(project)}`;
    const exists = (await http.retrying(() => optional(http.sendRequest({ url })))) !== null;
    answers.set(project, { exists, at: Date.now() });
    return exists;
  };
}

const ByIssueType = z.array(z.object({ statuses: z.array(JiraStatus) }));

/** The statuses of all the project's workflows. Null when Jira does not show the project. */
export async function projectStatuses({ http }: Site, project: string): Promise<JiraStatus[] | null> {
  const projectIdOrKey = encodeURIComponent(project.toUpperCase());
  const types = await http.retrying(() =>
    optional(expecting(ByIssueType, getAllStatuses(http, { projectIdOrKey }))),
  );
  const statuses = types?.flatMap((type) => type.statuses);
  return statuses ? distinctBy(statuses, ({ name }) => name) : null;
}
