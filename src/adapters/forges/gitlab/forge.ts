import type { GitLabConfig } from '../../../config/forge.ts';
import type { Forge } from '../../../ports/forge.ts';
import type { ForgeDeps } from '../deps.ts';
import { tokenForge } from '../token-forge.ts';
import { gitLabApi } from './api.ts';

export function createGitLabForge({ url, token, bots }: GitLabConfig, deps: ForgeDeps): Forge {
  const address = url.replace(/\/api\/v4$/, '');
  return tokenForge(
    {
      name: 'GitLab',
      site: new URL(address),
      baseUrl: `${address}/api/v4`,
      pageSize: ['per_page', 100],
      nestsGroups: true,
      rendersHtml: true,
      bots,
      // Unlike PRIVATE-TOKEN, this header does not follow a redirect to another host.
      authorization: `Bearer ${token}`,
      gitLogin: { username: 'oauth2', password: token },
      api: gitLabApi,
    },
    deps,
  );
}
