import type { BitbucketConfig } from '../../../config/forge.ts';
import type { Forge } from '../../../ports/forge.ts';
import type { ForgeDeps } from '../deps.ts';
import { tokenForge } from '../token-forge.ts';
import { bitbucketApi } from './api.ts';

export function createBitbucketForge({ url, token, email, bots }: BitbucketConfig, deps: ForgeDeps): Forge {
  const address = url
    .replace(/\/2\.0$/, '')
    .replace(/^https:\/\/bitbucket\.org$/, 'https://api.bitbucket.org');
  const site = new URL(address.replace('://api.', '://'));
  const isPersonal = email !== undefined;
  return tokenForge(
    {
      name: 'Bitbucket',
      site,
      baseUrl: `${address}/2.0`,
      pageSize: ['pagelen', 50],
      nestsGroups: false,
      rendersHtml: false,
      bots,
      authorization: isPersonal
        ? `Basic ${Buffer.from(`${email}:${token}`).toString('base64')}`
        : `Bearer ${token}`,
      gitLogin: { username: isPersonal ? 'x-bitbucket-api-token-auth' : 'x-token-auth', password: token },
      api: (client, name) => bitbucketApi(client, name, site),
    },
    deps,
  );
}
