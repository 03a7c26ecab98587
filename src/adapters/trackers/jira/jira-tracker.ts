import { addAttachment } from 'jira.js/cloud';
import type { JiraConfig } from '../../../config/tracker.ts';
import type { Log } from '../../../ports/log.ts';
import type { Tracker, UserActions } from '../../../ports/tracker.ts';
import { requireRecordFits } from '../record-limit.ts';
import { allComments, postComment, toComments } from './comments.ts';
import type { ConfiguredSite } from './configured-site.ts';
import { diagnose } from './diagnose.ts';
import { RECORD_PROPERTY } from './dialect.ts';
import { ensureStatus } from './ensure-status.ts';
import { orNull } from './faults.ts';
import { jiraUserActions } from './jira-user-actions.ts';
import { userQueryOf } from './jql.ts';
import { labelStages } from './label-stages.ts';
import { once } from './once.ts';
import { projectFinder } from './projects.ts';
import { readTicket } from './read-ticket.ts';
import { matchesQuery, search } from './search.ts';
import { connect } from './site.ts';
import type { Stages } from './stages.ts';
import { statusStages } from './status-stages.ts';

export function createJiraTracker(
  config: JiraConfig,
  { log, signal }: { log: Log; signal: AbortSignal },
): Tracker & UserActions {
  const userQuery = userQueryOf(config.jql);
  const site = connect(config, signal);
  const { http } = site;
  let stages: Stages | undefined;

  const open = once(async (): Promise<ConfiguredSite> => {
    const catalogue = await http.retrying(() => site.catalogue());
    stages = (config.mode === 'labels' ? labelStages : statusStages)(site, config, catalogue);
    return { site, config, catalogue, stages, userQuery, log };
  });

  async function repeatable<T>(operation: (jira: ConfiguredSite) => Promise<T>): Promise<T> {
    const jira = await open();
    return http.retrying(() => operation(jira));
  }

  return {
    ...jiraUserActions(open),

    async *search(changedWithinMs) {
      yield* search(await open(), changedWithinMs);
    },

    read: (idOrKey) => repeatable((jira) => readTicket(jira, idOrKey)),

    matchesQuery: async (ticket) => matchesQuery(await open(), ticket),

    hasProject: projectFinder(site),

    ensureStatus: (ticket, to) => repeatable((jira) => ensureStatus(jira.stages, ticket, to)),

    ensureComment: ({ key }, { marker, body }) =>
      http.retrying(async () => {
        const comments = toComments(await allComments(site, key), config);
        if (!comments.some((comment) => comment.marker === marker))
          await postComment(site, key, body, marker);
      }),

    ensureAttachment: ({ key }, { name, text }) =>
      http.retrying(async () => {
        const { fields } = await site.issue(key, ['attachment']);
        if (fields.attachment.some(({ filename }) => filename === name)) return;
        await addAttachment(http, { issueIdOrKey: key, attachments: { filename: name, content: text } });
      }),

    readAttachment: (_ticket, attachment) =>
      http.retrying(() => orNull(site.dialect.download(attachment), 403, 404)),

    async saveRecord({ key }, record) {
      requireRecordFits(key, record);
      const url = `/rest/api/3/issue/${key}/properties/${RECORD_PROPERTY}`;
      await http.retrying(() => http.sendRequest({ method: 'PUT', url, body: record }));
    },

    statusName: (status) =>
      stages?.nameOf(status) ?? (config.mode === 'labels' ? config.stageLabels : config.statuses)[status],

    diagnose: () => diagnose(site, open),
  };
}
