import { addAttachment } from 'jira.js/cloud';
import type { JiraConfig } from '../../../config/tracker.ts';
import type { Log } from '../../../ports/log.ts';
import type { Tracker, UserActions } from '../../../ports/tracker.ts';
import { requireRecordFits } from '../record-limit.ts';
import { RECORD_PROPERTY } from './api/dialect.ts';
import { orNull } from './api/faults.ts';
import { connect } from './api/site.ts';
import { allComments, postComment, toComments } from './comments.ts';
import type { ConfiguredSite } from './configured-site.ts';
import { diagnose } from './diagnose.ts';
import { jiraUserActions } from './jira-user-actions.ts';
import { userQueryOf } from './jql.ts';
import { projectFinder } from './projects.ts';
import { readTicket } from './read-ticket.ts';
import { matchesQuery, search } from './search.ts';
import { labelStages } from './stages/label-stages.ts';
import { ensureStatus, type Stages } from './stages/stages.ts';
import { statusStages } from './stages/status-stages.ts';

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

/** Looks up on first use and keeps the answer. A failure is not kept. */
function once<T>(lookUp: () => Promise<T>): () => Promise<T> {
  let answer: Promise<T> | undefined;
  return () =>
    (answer ??= lookUp().catch((error: unknown) => {
      answer = undefined;
      throw error;
    }));
}
