import { messageOf, ServiceError, UsageError } from '../../../basics/errors.ts';
import { withCriteriaInDescription, type UserActions } from '../../../ports/tracker.ts';
import type { Status } from '../../../run/status.ts';
import type { Ticket } from '../../../run/ticket.ts';
import { ensureAttached } from './attachments.ts';
import { postComment } from './comments.ts';
import type { ConfiguredSite } from './configured-site.ts';
import { create, fitted } from './filing/create-issue.ts';
import { findFiled } from './filing/find-filed.ts';
import { projectsOf } from './jql.ts';
import { readTicket } from './read-ticket.ts';
import { matchesQuery } from './search.ts';
import { ensureStatus } from './stages/stages.ts';

/** A ticket or a comment has no marker, so a request that makes one is never retried here. */
export function jiraUserActions(open: () => Promise<ConfiguredSite>): UserActions {
  return {
    async submit(given, triedMsAgo?: number) {
      const draft = fitted(withCriteriaInDescription(given));
      const jira = await open();
      const project = projectOf(jira);
      const earlier = triedMsAgo === undefined ? null : await findFiled(jira, project, draft, triedMsAgo);
      if (earlier && (earlier.status !== null || earlier.moves.some(({ to }) => to !== null)))
        return earlier.key;
      const created = earlier ?? (await create(jira, project, draft));
      try {
        for (const upload of draft.attachments ?? []) await ensureAttached(jira.site, created.key, upload);
        await move(jira, created.key, 'readyForPlanning');
        if (!(await matchesQuery(jira, created)))
          jira.log.warn({ ticket: created.key }, 'tracker.jql does not find the new ticket yet');
      } catch (cause) {
        const message = `${created.key} is filed, but not handed over: ${messageOf(cause)} The same text, submitted again, hands it over.`;
        throw new ServiceError('tracker', cause instanceof ServiceError ? cause.kind : 'permanent', message, {
          cause,
        });
      }
      return created.key;
    },

    async comment(key, body) {
      const jira = await open();
      await postComment(jira.site, (await existing(jira, key)).key, body, null);
    },

    move: async (key, to) => move(await open(), key, to),
  };
}

async function existing(jira: ConfiguredSite, key: string): Promise<Ticket> {
  const ticket = await jira.site.http.retrying(() => readTicket(jira, key));
  if (ticket) return ticket;
  throw new UsageError(`Jira has no ticket ${key} that this account can see. Check the key.`);
}

async function move(jira: ConfiguredSite, key: string, to: Status): Promise<void> {
  const ticket = await existing(jira, key);
  if ((await jira.site.http.retrying(() => ensureStatus(jira.stages, ticket, to))) === 'there') return;
  throw new ServiceError(
    'tracker',
    'permanent',
    `Someone moved ${key} just now. Look at it, then try again.`,
  );
}

function projectOf({ config }: ConfiguredSite): string {
  const [project, ...others] = config.project === undefined ? projectsOf(config.jql) : [config.project];
  if (project === undefined || others.length > 0) {
    throw new UsageError(
      'tracker.jql does not name exactly one project. Set tracker.project to the one to file in.',
    );
  }
  return project;
}
