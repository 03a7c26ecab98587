import { adfToWiki } from '../../markup/adf-to-wiki.ts';
import { expecting, type JiraClient } from './client.ts';
import { PAGE_SIZE, type Dialect } from './dialect.ts';
import { SearchPage } from './wire.ts';

const EPIC_LINK = 'com.pyxis.greenhopper.jira:gh-epic-link';

export function dataCenterDialect(http: JiraClient): Dialect {
  return {
    searchesRecords: false,

    async searchPage({ jql, fields, detailed }, cursor) {
      const startAt = Number(cursor ?? 0);
      const body = {
        jql,
        fields,
        startAt,
        maxResults: PAGE_SIZE,
        ...(detailed && { expand: ['changelog'] }),
      };
      const { issues, unreadable, total } = await expecting(
        SearchPage,
        http.sendRequest({ method: 'POST', url: '/rest/api/2/search', body }),
      );
      const next = startAt + issues.length + unreadable.length;
      return { issues, unreadable, next: next > startAt && next < (total ?? Infinity) ? String(next) : null };
    },

    history: async () => null,

    priorities: async () => null,

    epicField: (fields) => fields.find(({ schema }) => schema?.custom === EPIC_LINK)?.id ?? null,
    // Not the link that Jira gives: behind a proxy it names another host, and the token goes only to ours.
    download: ({ id, name }) =>
      http.download({ url: `/secure/attachment/${encodeURIComponent(id)}/${encodeURIComponent(name)}` }),

    richText: adfToWiki,
  };
}
