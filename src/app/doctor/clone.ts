import { existsSync } from 'node:fs';
import { cloneDirOf } from '../../adapters/git/clone.ts';
import { damageIn } from '../../adapters/git/damage.ts';
import { createGit } from '../../adapters/git/git-cli.ts';
import { originOf } from '../../adapters/git/remote.ts';
import { withStore } from '../../adapters/open-store.ts';
import type { LoadedConfig } from '../../config/load.ts';
import type { Config, Lane } from '../../config/schema.ts';
import { checking, failure, pass, type Diagnosis } from '../../ports/diagnosis.ts';

const AFTERWARDS = 'Work that was only there is written again.';

/** The daemon's own clone of a lane's repository. There is no line for it before the first ticket. */
export function checkClone(
  name: string,
  lane: Lane,
  { config, env }: LoadedConfig,
  signal: AbortSignal,
): Promise<Diagnosis[]> {
  return checking(`Lane ${name}: clone`, 'Check that the state folder can be read.', async (subject) => {
    const { url } = await originOf(createGit(env, {}, signal), lane.repo);
    const dir = cloneDirOf(config.stateDir, url);
    if (!existsSync(dir)) {
      const fix = `Run Lanekeeper: it makes the clone again when a ticket needs it. ${AFTERWARDS}`;
      return (await wasInUse(config, name)) ? failure(subject, `${dir} is missing.`, fix) : [];
    }
    const damage = await damageIn(dir, env, signal);
    if (damage === null) return pass(subject, `${dir} is whole.`);
    const fix = `Run Lanekeeper: when the damage makes a git command fail, it moves the clone aside and clones again. To have that done sooner, move the folder away. ${AFTERWARDS}`;
    return failure(subject, `${dir} is damaged (${damage}).`, fix);
  });
}

/** Every agent works in a worktree of the clone. A fleet's store does not say on which machine. */
async function wasInUse(config: Config, lane: string): Promise<boolean> {
  if (config.store.kind !== 'sqlite') return false;
  return withStore(config, 'read', async (store) => {
    for (const run of await store.runs(Number.MAX_SAFE_INTEGER)) {
      if (run.planning.lane !== lane || run.position.state === 'finished') continue;
      if ((await store.events(run.id)).some((event) => event.kind === 'agent')) return true;
    }
    return false;
  });
}
