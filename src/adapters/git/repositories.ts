import { existsSync } from 'node:fs';
import { copyFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { UsageError } from '../../basics/errors.ts';
import { NamedLocks } from '../../basics/named-locks.ts';
import type { Forge } from '../../ports/forge.ts';
import type { Repositories, Repository } from '../../ports/repository.ts';
import { cloneDirOf, prepareClone, restoreConfig } from './clone.ts';
import { CloneRepair, type RepairRights } from './clone-repair.ts';
import { createGit, type Git } from './git-cli.ts';
import { Memos } from './history.ts';
import { originOf, RemoteAccess, type Origin } from './remote.ts';
import { GitRepository, type Clone } from './repository.ts';

export interface GitSettings {
  stateDir: string;
  env: Record<string, string>;
  credentials: Forge['gitCredentials'];
  /** Without it, a damaged clone is left as it is. */
  repair?: RepairRights;
}

/** Keeps one bare clone for each remote, shared by every lane and ticket that uses it. */
export function createRepositories({ stateDir, env, credentials, repair }: GitSettings): Repositories {
  const origins = new Map<string, Origin>();
  const clones = new Map<string, Clone>();
  const repairs = new Map<Clone, CloneRepair>();
  const opening = new NamedLocks();
  let recentGit: Promise<string> | undefined;

  async function cloneOf(location: string, signal: AbortSignal): Promise<Clone> {
    const origin = origins.get(location) ?? (await originOf(createGit(env, {}, signal), location));
    // A checkout that is missing now may be there at the next try.
    if (origin.url !== location) origins.set(location, origin);
    const known = clones.get(origin.url);
    if (known) return known;

    const dir = cloneDirOf(stateDir, origin.url);
    const isNew = !existsSync(dir);
    repair?.requireStateDir();
    await prepareClone(dir);
    const clone: Clone = {
      ...origin,
      dir,
      worktreesDir: join(stateDir, 'worktrees'),
      access: new RemoteAccess(origin.url, credentials),
      memos: new Memos(),
      locks: new NamedLocks(),
      peeks: new Map(),
    };
    if (repair) {
      const repairing = new CloneRepair(dir, env, repair, () => (clone.memos = new Memos()));
      await restoreConfig(dir);
      if (!isNew) await repairing.checkBriefly(signal);
      repairs.set(clone, repairing);
    }
    clones.set(origin.url, clone);
    return clone;
  }

  return {
    async open(location, signal) {
      await (recentGit ??= requireRecentGit(env));
      const clone = await opening.take('open', signal, () => cloneOf(location, signal));
      const git = createGit(env, { GIT_DIR: clone.dir }, signal);
      const guarded: Git = async (args, call) => {
        await restoreConfig(clone.dir);
        return git(args, call);
      };
      const watched = (await repairs.get(clone)?.watching(guarded, signal)) ?? guarded;
      return new GitRepository(watched, clone, signal);
    },
  };
}

/** A clone that reads a checkout's objects where they lie, and writes its own elsewhere. */
export async function borrowCheckout(
  { gitDir, stateDir, env }: { gitDir: string; stateDir: string; env: Record<string, string> },
  signal: AbortSignal,
): Promise<Repository> {
  const repository = await createRepositories({ stateDir, env, credentials: async () => null }).open(
    gitDir,
    signal,
  );
  await writeFile(
    join(repository.clonePath, 'objects', 'info', 'alternates'),
    `${join(gitDir, 'objects')}\n`,
  );
  if (existsSync(join(gitDir, 'shallow')))
    await copyFile(join(gitDir, 'shallow'), join(repository.clonePath, 'shallow'));
  return repository;
}

/** Merging without a working tree came with 2.38. */
export async function requireRecentGit(env: Record<string, string>): Promise<string> {
  const { text } = await createGit(env, {}, new AbortController().signal)(['version'], { accept: 'any' });
  const [, major = 0, minor = 0] = (/(\d+)\.(\d+)/.exec(text) ?? []).map(Number);
  if (major > 2 || (major === 2 && minor >= 38)) return text.trim();
  throw new UsageError(
    `Lanekeeper needs git 2.38 or later on PATH, and found ${text.trim() || 'none'}. Install a newer git.`,
  );
}
