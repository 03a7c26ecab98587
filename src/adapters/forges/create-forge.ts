import type { ForgeConfig } from '../../config/forge.ts';
import type { Forge } from '../../ports/forge.ts';
import type { ForgeDeps } from './deps.ts';

export type { ForgeGit } from './deps.ts';

/** Loads only the configured adapter. It makes no request and writes no file. */
export async function createForge(config: ForgeConfig, deps: ForgeDeps): Promise<Forge> {
  switch (config.kind) {
    case 'local':
      return (await import('./local/forge.ts')).createLocalForge(deps);
    case 'github':
      return (await import('./github/forge.ts')).createGitHubForge(config, deps);
    case 'gitlab':
      return (await import('./gitlab/forge.ts')).createGitLabForge(config, deps);
    case 'gitea':
      return (await import('./gitea/forge.ts')).createGiteaForge(config, deps);
    case 'bitbucket':
      return (await import('./bitbucket/forge.ts')).createBitbucketForge(config, deps);
  }
}
