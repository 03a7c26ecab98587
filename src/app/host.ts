import { realpathSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Host } from '../adapters/process/host.ts';
import { UsageError } from '../basics/errors.ts';
import { unlessThrown } from '../basics/unless-thrown.ts';
import { hasAllowList } from '../config/egress.ts';
import type { LoadedConfig } from '../config/load.ts';
import type { Log } from '../ports/log.ts';
import type { Installation } from './runtime.ts';

/** How agents and lane commands are started here. Says plainly when they will run unprotected. */
export async function hostFor(
  { config, env, file }: LoadedConfig,
  { hookEntry }: Installation,
  log: Log,
): Promise<Host> {
  const { stateDir, sandbox, sandboxPaths } = config;
  const host = {
    env,
    hookEntry,
    processDir: join(stateDir, 'processes'),
    scratchDir: join(stateDir, 'scratch'),
  };
  const unconfined = (): Host => {
    if (hasAllowList(config)) log.warn({}, 'egress.allow is not enforced, since there is no sandbox');
    return { ...host, sandbox: null };
  };
  if (sandbox === 'off') return unconfined();

  const found = await (await import('../adapters/process/sandbox.ts')).findSandbox(env);
  if ('bwrap' in found) {
    return {
      ...host,
      sandbox: {
        ...found,
        ...sandboxPaths,
        hidden: [stateDir, file, join(dirname(file), '.env'), ...logFiles()],
      },
    };
  }
  if (sandbox === 'required')
    throw new UsageError(`${file}: sandbox is "required", but there is none. ${found.missing}`);
  log.warn(
    { why: found.missing },
    'no sandbox: agents and lane commands can read and write all that this user can, including the home folder, the state and the config',
  );
  return unconfined();
}

/** Where the log is sent to a file, that holds the page's sign-in link. */
function logFiles(): string[] {
  const stderr = '/proc/self/fd/2';
  return unlessThrown(() => (statSync(stderr).isFile() ? [realpathSync(stderr)] : [])) ?? [];
}
