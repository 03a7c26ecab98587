import { existsSync } from 'node:fs';
import { copyFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { LRUCache } from 'lru-cache';
import { UsageError } from '../../basics/errors.ts';
import { NamedLocks } from '../../basics/named-locks.ts';
import type { Forge } from '../../ports/forge.ts';
import type { Repositories, Repository } from '../../ports/repository.ts';
import { findProgram } from '../process/paths.ts';
import { cloneDirOf, prepareClone, restoreConfig } from './clone.ts';
import { CloneRepair, type RepairRights } from './clone-repair.ts';
import { createGit, type Git } from './git-cli.ts';
import { Memos } from './history.ts';
import { operatorAt } from './operator.ts';
import { originOf, RemoteAccess, type Origin } from './remote.ts';
import { FETCHED, GitRepository, type Clone } from './repository.ts';

export interface GitSettings {
  stateDir: string;
  env: Record<string, string>;
  credentials: Forge['gitCredentials'];
  /** Without it, a damaged clone is left as it is. */
  repair?: RepairRights;
  borrowed?: string[];
}

const FAILED_FETCHES = { max: 100, ttl: 30_000 };

/** Keeps one bare clone for each remote, shared by every lane and ticket that uses it. */
export function createRepositories(settings: GitSettings): Repositories {
  const { stateDir, env, credentials, repair, borrowed = [] } = settings;
  const accesses = new Map<string, RemoteAccess>();
  const origins = new Map<string, Origin>();
  const clones = new Map<string, Clone>();
  const repairs = new Map<Clone, CloneRepair>();
  const opening = new NamedLocks();
  let recentGit: Promise<string> | undefined;

  function accessTo(url: string): RemoteAccess {
    const access = accesses.get(url) ?? new RemoteAccess(url, credentials);
    accesses.set(url, access);
    return access;
  }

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
      accessTo,
      borrowed,
      failedFetches: new LRUCache(FAILED_FETCHES),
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
    async open(location, signal, base) {
      await (recentGit ??= requireRecentGit(env));
      const clone = await opening.take('open', signal, () => cloneOf(location, signal));
      const git = createGit(env, { GIT_DIR: clone.dir }, signal);
      const guarded: Git = async (args, call) => {
        await restoreConfig(clone.dir);
        return git(args, call);
      };
      const watched = (await repairs.get(clone)?.watching(guarded, signal)) ?? guarded;
      return new GitRepository(watched, clone, {
        base: base ?? null,
        operator: () =>
          clone.memos.operators.get(location, () => operatorAt(createGit(env, {}, signal), location)),
        hasLfs: findProgram('git-lfs', env, '/') !== undefined,
        signal,
      });
    },
  };
}

/** A clone that reads a checkout's objects in place, and writes its own elsewhere. `base` serves as the base branch. */
export async function borrowCheckout(
  { location, gitDirs, tags }: { location: string; gitDirs: string[]; tags: string },
  {
    stateDir,
    env,
    base,
  }: { stateDir: string; env: Record<string, string>; base: { branch: string; commit: string } },
  signal: AbortSignal,
): Promise<Repository> {
  const borrowed = gitDirs.map((dir) => join(dir, 'objects'));
  const repositories = createRepositories({ stateDir, env, borrowed, credentials: async () => null });
  const repository = await repositories.open(location, signal, base.branch);
  const inClone = (path: string): string => join(repository.clonePath, path);
  await writeFile(inClone('objects/info/alternates'), `${borrowed.join('\n')}\n`);
  await writeFile(inClone('packed-refs'), `${base.commit} ${FETCHED}${base.branch}\n${tags}`);
  const shallow = join(gitDirs[0] ?? '', 'shallow');
  if (existsSync(shallow)) await copyFile(shallow, inClone('shallow'));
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
