import { UsageError } from '../../../basics/errors.ts';
import { JiraTracker } from '../../../config/tracker.ts';
import { DEFAULT_STATUS_NAMES, Status } from '../../../run/status.ts';
import type { Author } from '../../../run/ticket.ts';
import { connect, type Credentials } from './api/site.ts';
import { authorOf } from './history.ts';
import { projectStatuses } from './projects.ts';
import { missingStatuses } from './stages/status-names.ts';

export interface JiraProbe {
  deployment: 'cloud' | 'datacenter';
  /** Whom the token signs in as. Null on a server that does not say. */
  account: Author | null;
  /** Every status of the project. */
  statusNames: string[];
  /** The stages with no status of their default name. */
  missing: Status[];
  /** `labels` when any is missing. */
  mode: 'statuses' | 'labels';
}

/** What `init` needs to know of a project. Writes nothing. */
export async function probeJira(
  target: Credentials & { project: string },
  signal = new AbortController().signal,
  env: Record<string, string> = {},
): Promise<JiraProbe> {
  const site = connect(checked(target), signal, env);
  const me = await site.http.retrying(() => site.whoAmI());
  const statuses = await projectStatuses(site, target.project);
  if (!statuses) {
    throw new UsageError(
      `Jira shows this account no project "${target.project}". Give its key, the PAY of PAY-7.`,
    );
  }
  const missing = missingStatuses(statuses, DEFAULT_STATUS_NAMES);
  return {
    deployment: site.deployment,
    account: me && authorOf(me),
    statusNames: statuses.map(({ name }) => name),
    missing,
    mode: missing.length > 0 ? 'labels' : 'statuses',
  };
}

/** The values come straight from a person, not yet through the config. */
function checked({ url, email, token, deployment }: Credentials): Credentials {
  const parsed = JiraTracker.safeParse({
    kind: 'jira',
    url,
    email: email || undefined,
    token,
    deployment,
    jql: 'any',
  });
  if (parsed.success) return parsed.data;
  throw new UsageError(
    parsed.error.issues.map(({ path, message }) => `Jira's ${path.join('.')} ${message}.`).join(' '),
  );
}
