import { getChangeLogs, searchAndReconsileIssuesUsingJqlPost, searchPriorities } from 'jira.js/cloud';
import * as z from 'zod';
import { documentOf } from '../../markup/adf.ts';
import { expecting, type JiraClient } from './client.ts';
import { PAGE_SIZE, RECORD_PROPERTY, type Dialect } from './dialect.ts';
import { optional, orNull } from './faults.ts';
import { allPages } from './paging.ts';
import { History, Id, Paging, Priority, SearchPage } from './wire.ts';

const HistoryPage = Paging.extend({ values: z.array(History) });
const PriorityPage = Paging.extend({ values: z.array(Priority.extend({ id: Id })) });

export function cloudDialect(http: JiraClient): Dialect {
  return {
    searchesRecords: true,

    async searchPage({ jql, fields, detailed, freshId }, cursor) {
      const page = await expecting(
        SearchPage,
        searchAndReconsileIssuesUsingJqlPost(http, {
          jql,
          fields,
          maxResults: PAGE_SIZE,
          ...(detailed && { expand: 'changelog', properties: [RECORD_PROPERTY] }),
          ...(Number(freshId) > 0 && { reconcileIssues: [Number(freshId)] }),
          ...(cursor !== null && { nextPageToken: cursor }),
        }),
      );
      const { issues, unreadable } = page;
      return { issues, unreadable, next: page.isLast ? null : page.nextPageToken || null };
    },

    history: (issueIdOrKey) =>
      orNull(
        allPages((startAt) =>
          expecting(HistoryPage, getChangeLogs(http, { issueIdOrKey, startAt, maxResults: PAGE_SIZE })),
        ),
        404,
      ),

    priorities: () =>
      optional(
        allPages((startAt) => expecting(PriorityPage, searchPriorities(http, { startAt: String(startAt) }))),
      ),

    epicField: () => null,

    download: ({ id }) =>
      http.download({
        url: `/rest/api/3/attachment/content/${encodeURIComponent(id)}`,
        searchParams: { redirect: false },
      }),

    richText: documentOf,
  };
}
