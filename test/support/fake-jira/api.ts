import { Rejection } from './http.ts';
import { download, issueRoutes } from './issue-routes.ts';
import { siteRoutes } from './site-routes.ts';
import { createViews } from './views.ts';

/** What the gateway asks of a scoped token. A test holds this to the OpenAPI file. */
export function scopeFor({ method, path }) {
  if (path.endsWith('/serverInfo')) return null;
  if (path.endsWith('/myself')) return 'read:jira-user';
  if (path.endsWith('/priority/search')) return 'manage:jira-configuration';
  return method === 'GET' || path.endsWith('/search/jql') ? 'read:jira-work' : 'write:jira-work';
}

/** Signs a request in and routes it. `prefix` is the path at which the site is served. */
export function createApi(state, { prefix, authorization, siteUrl, scopes }) {
  const views = createViews(state, siteUrl);
  const root = `${prefix}/rest/api/${state.cloud ? 3 : 2}`;
  const routes = Object.entries({ ...siteRoutes(state, views, siteUrl), ...issueRoutes(state, views) }).map(
    ([route, handle]) => ({
      pattern: new RegExp(`^${route.replace(' ', ` ${root}`).replaceAll(/:(\w+)/g, '(?<$1>[^/]+)')}$`),
      handle,
    }),
  );

  /** Jira does not refuse a bad token outright: it shows what an anonymous visitor would see. */
  function anonymous({ path }) {
    const headers = { 'x-seraph-loginreason': 'AUTHENTICATED_FAILED' };
    if (path.startsWith(`${root}/search`))
      return { status: 200, headers, body: { issues: [], isLast: true } };
    return { status: path.endsWith('/myself') ? 401 : 404, headers, body: { errorMessages: [], errors: {} } };
  }

  return (request) => {
    if (state.tokenRevoked || request.headers.authorization !== authorization) return anonymous(request);
    if (scopes && ![...scopes, null].includes(scopeFor(request)))
      return { status: 401, body: { code: 401, message: 'Unauthorized; scope does not match' } };
    const [, attachmentId] = /\/secure\/attachment\/(\d+)\//.exec(request.path) ?? [];
    if (attachmentId) return download(state, attachmentId);
    for (const { pattern, handle } of routes) {
      const match = pattern.exec(`${request.method} ${request.path}`);
      if (!match) continue;
      const { issue, ...parameters } = match.groups ?? {};
      return handle({ ...request, ...parameters, issue: issue && state.find(issue) });
    }
    throw new Rejection(404, `No endpoint ${request.method} ${request.path}.`);
  };
}
