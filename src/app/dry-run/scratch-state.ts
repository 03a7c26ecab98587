import { existsSync } from 'node:fs';
import { cp, mkdir, readdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { overriding } from '../../basics/overriding.ts';
import type { Forge } from '../../ports/forge.ts';
import { withTempDir } from '../temp-dir.ts';

/**
 * A temporary stand-in for the state folder. Opening a clone clears its locks, and the local forge updates a pull
 * request's file as it reads it; neither may happen under a daemon that is running.
 */
export function withScratchState<T>(stateDir: string, use: (dir: string) => Promise<T>): Promise<T> {
  return withTempDir('dry-run', async (dir) => {
    const pullRequests = join(stateDir, 'pull-requests');
    if (existsSync(pullRequests)) await cp(pullRequests, join(dir, 'pull-requests'), { recursive: true });
    for (const clone of await readdir(join(stateDir, 'repos')).catch(() => [])) {
      const info = join(dir, 'repos', clone, 'objects', 'info');
      await mkdir(info, { recursive: true });
      await writeFile(join(info, 'alternates'), `${join(stateDir, 'repos', clone, 'objects')}\n`);
    }
    return use(dir);
  });
}

/** A local pull request's URL is its file's path. The copy's different path would look like a change. */
export function withRealAddresses(forge: Forge, scratchDir: string, stateDir: string): Forge {
  const [copy, real] = [pathToFileURL(scratchDir).href, pathToFileURL(stateDir).href];
  return overriding(forge, {
    repository(remote) {
      const repository = forge.repository(remote);
      return overriding(repository, {
        async pullRequest(number) {
          const pullRequest = await repository.pullRequest(number);
          return { ...pullRequest, url: pullRequest.url.replace(copy, () => real) };
        },
      });
    },
  });
}
