import { join, resolve } from 'node:path';
import type { Forge } from '../../../ports/forge.ts';
import type { ForgeDeps } from '../deps.ts';
import { repositoryPath } from '../remote.ts';
import { PullRequestFiles } from './pull-request-files.ts';
import { localRepository } from './repository.ts';

/** A forge with no account: pull requests are files, and git tells what became of them. */
export function createLocalForge({ stateDir, git }: ForgeDeps): Forge {
  const folders = new Map<string, PullRequestFiles>();
  return {
    pollsAreFree: true,
    runsNoChecks: true,
    rendersHtml: true,
    repository(remote) {
      const name = repositoryPath(remote).map((segment) => segment.replace(/^\.|[^\w.-]/g, '_'));
      const dir = join(resolve(stateDir), 'pull-requests', name.join('-'));
      const files = folders.get(dir) ?? new PullRequestFiles(dir);
      folders.set(dir, files);
      return localRepository(files, git, remote.url);
    },
    gitCredentials: async () => null,
  };
}
