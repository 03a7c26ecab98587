import type { Forge, ForgeRepository } from '../../ports/forge.ts';
import { Client, type ClientOptions } from '../http/client.ts';
import type { ForgeDeps } from './deps.ts';
import { hostedRepository, type RepositoryApi } from './hosted-repository.ts';
import { isServedBy, repositoryName } from './remote.ts';
import { forgeTransport } from './transport.ts';

interface Vendor extends Pick<ClientOptions, 'baseUrl' | 'pageSize'> {
  name: string;
  /** Where repositories are cloned from. */
  site: URL;
  nestsGroups: boolean;
  rendersHtml: boolean;
  bots: string[];
  authorization: string;
  gitLogin: { username: string; password: string };
  /** Called once for each repository, so it may keep what it learns. */
  api(client: Client, name: string): RepositoryApi;
}

/** A forge with one lasting token, where every poll counts against a rate limit. */
export function tokenForge(vendor: Vendor, deps: ForgeDeps): Forge {
  const { baseUrl, pageSize, site } = vendor;
  const transport = forgeTransport(vendor.name, deps);
  const client = new Client({
    transport,
    baseUrl,
    pageSize,
    credentials: { header: () => vendor.authorization },
  });
  const repositories = new Map<string, ForgeRepository>();
  return {
    pollsAreFree: false,
    rendersHtml: vendor.rendersHtml,
    repository(remote) {
      const name = repositoryName(remote, site, { nested: vendor.nestsGroups });
      const repository =
        repositories.get(name) ?? hostedRepository(vendor.api(client, name), transport, vendor.bots);
      repositories.set(name, repository);
      return repository;
    },
    gitCredentials: async (remoteUrl) => (isServedBy(site, remoteUrl) ? vendor.gitLogin : null),
  };
}
